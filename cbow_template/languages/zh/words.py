"""Closed classes of Chinese words. Unlike the segmenter, they need no extra package."""

from ..grammar import Role

LINKS = frozenset(["，", "并", "并且", "而", "但", "且"])
PRONOUNS = frozenset(["他", "她", "它", "他们", "她们", "我", "我们", "你", "你们"])
DETERMINERS = frozenset(["的", "一个", "一名", "一位", "一种", "该", "其", "这", "这个"])
PREPOSITIONS = frozenset("于在到至给自从为与对向由往了着过")
AUXILIARIES = frozenset(["是", "被", "会", "将", "能", "可", "可以"])
NEGATIONS = frozenset(["不", "没", "未", "没有"])
ASIDES = frozenset(["也", "亦", "曾", "曾经", "已", "已经", "又", "再", "后", "则", "就", "都", "还", "便", "即"])

CLOSED_CLASSES = {
    Role.CONJUNCTION: LINKS,
    Role.PRONOUN: PRONOUNS,
    Role.DETERMINER: DETERMINERS,
    Role.PREPOSITION: PREPOSITIONS,
    Role.AUXILIARY: AUXILIARIES,
    Role.NEGATION: NEGATIONS,
    Role.ASIDE: ASIDES,
}
