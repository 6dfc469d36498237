"""Closed classes of Chinese words. Unlike the segmenter, they need no extra package."""

from ..grammar import Role

LINKS = frozenset(["，", "并", "并且", "而", "但", "且"])
PRONOUNS = frozenset(["他", "她", "它", "他们", "她们", "我", "我们", "你", "你们"])
DETERMINERS = frozenset(["的", "一个", "一名", "一位", "一种", "该", "其", "这", "这个"])
PREPOSITIONS = frozenset("于在到至给自从为与对向由往了着过")
AUXILIARIES = frozenset(["是", "被", "会", "将", "能", "可", "可以"])
NEGATIONS = frozenset(["不", "没", "未", "没有"])
MODALS = frozenset("能 能够 可 可以 可能 必须 须 应 应该 应当 想 不能 不得 不可 不会 不想 不应 不该 不准".split())
ASIDES = frozenset(["也", "亦", "曾", "曾经", "已", "已经", "又", "再", "后", "则", "就", "都", "还", "便", "即"])

# No rewrite changes these, or brings one in.
QUANTIFIERS = frozenset(
    """都 全 全部 所有 每 每个 各 任何 一些 有些 许多 很多 不少 多数 少数
    大多 大都 多半 几乎 至少 最多 最少 大约 只 只有 仅 仅仅 总是""".split()
)
TIMES = frozenset("年 月 日 天 周 小时 分钟 世纪 年代 今天 明天 昨天 今年 去年 明年 上午 下午 晚上 早上 周末".split())

CLOSED_CLASSES = {
    Role.CONJUNCTION: LINKS,
    Role.PRONOUN: PRONOUNS,
    Role.DETERMINER: DETERMINERS,
    Role.PREPOSITION: PREPOSITIONS,
    Role.AUXILIARY: AUXILIARIES,
    Role.NEGATION: NEGATIONS,
    Role.ASIDE: ASIDES,
}
