"""Chinese frames that say the same with the same content words: voice, comparison, questions and dates."""

import re
from collections.abc import Iterator

from ...text.edits import Edit
from ...text.tokens import Kind
from ..base import Language
from ..rewording import Construction
from ..sentence import Sentence
from .words import NEGATIONS, QUANTIFIERS

NAMES = ("active", "comparison", "whether", "identity", "attribute", "date", "passive", "time_first")
NOUNS = ("NN", "NR")
_IN_NOUN_PHRASE = (*NOUNS, "NT", "OD", "PN", "DT", "M", "JJ", "DEG", "CD")
_ASKING = frozenset("谁 什么 哪 哪个 哪些 哪里 多少 几 怎么 为什么".split())
_COMPARED = frozenset("多少高低大小早晚快慢")
_ASKED_ABOUT = frozenset("会 能 可以 需要 应该 有 是".split())
_SUFFERED = frozenset(
    """毁掉 摧毁 烧毁 破坏 否决 驳回 拒绝 打破 击败 打败 收购 逮捕 抓住 占领
    攻占 淹没 偷走 杀死 推翻 阻断 取消 解雇 吞并 征服 腐蚀 侵蚀 侵害 覆盖 吸收 分解 污染 抑制 损坏 救起""".split()
)
_CREATED = frozenset("发明 发现 创立 创办 创建 建立 修建 建造 设计 创作 提出 写 画 导演 开发 研发 统一 领导".split())
_PERFORMED = frozenset("控制 负责 管理 分泌 调节 承担 主持 运营 决定".split())
_UNIQUE = frozenset("首都 省会 作者 创始人 总统 校长 导演 发明者 发源地".split())  # one thing has but one
_ATTRIBUTES = frozenset("功能 作用 好处 坏处 危害 优点 缺点 特点 症状 用途 副作用 功效 区别".split())


def _is_noun_phrase(sentence: Sentence, span: range) -> bool:
    words = sentence.words[span.start : span.stop]
    is_plain = all(word.tag in _IN_NOUN_PHRASE and word.text not in QUANTIFIERS | _ASKING for word in words)
    return bool(words) and is_plain and words[-1].tag in (*NOUNS, "NT", "PN")


def simple_clause(sentence: Sentence, verb: range) -> tuple[range, range] | None:
    """The subject and the object, if the sentence holds nothing else."""
    subject, object = range(verb.start), range(verb.stop + (sentence.word(verb.stop) == "了"), sentence.stop)
    return (subject, object) if _is_noun_phrase(sentence, subject) and _is_noun_phrase(sentence, object) else None


def find_constructions(sentence: Sentence, language: Language) -> Iterator[Construction]:
    if words := [word.text for word in sentence.words[: sentence.stop]]:
        for find in (_active, _passive, _time_first, _comparison, _identity, _attribute, _whether, _date):
            yield from find(sentence, words, language)


def _put(sentence: Sentence, span: range, text: str, language: Language) -> Edit:
    return language.replace(sentence.text, *sentence.offsets(span), text)


def _joined(sentence: Sentence, language: Language, *parts: range | str) -> list[Edit]:
    """The whole sentence anew, from its own words as they were typed, and others in its script."""
    texts = (
        sentence.typed(part) if isinstance(part, range) else language.replace(sentence.text, 0, 0, part).text
        for part in parts
    )
    return [Edit(*sentence.offsets(range(sentence.stop)), "".join(texts))]


def _active(sentence: Sentence, words: list[str], language: Language) -> Iterator[Construction]:
    """From 桥被洪水摧毁了 to 洪水摧毁了桥, and from 电话是谁发明的 to 谁发明了电话."""
    verb = len(words) - 2
    if verb < 2 or sentence.words[verb].kind != Kind.VERB:
        return
    if "被" in words and words[-1] == "了":
        patient, agent = range(words.index("被")), range(words.index("被") + 1, verb)
        is_clause = _is_noun_phrase(sentence, agent)
    else:
        patient, agent = range(verb - 2), range(verb - 1, verb)
        is_clause = [*words[verb - 2 : verb], words[-1]] == ["是", "谁", "的"]
    if is_clause and _is_noun_phrase(sentence, patient):
        edits = _joined(sentence, language, range(agent.start, verb + 1), "了", patient)
        yield Construction("active", verb, edits, (words[verb], "了"), words[verb])


def _passive(sentence: Sentence, words: list[str], language: Language) -> Iterator[Construction]:
    """被 suits what is suffered, 是…的 what is created, and 由 what is done as a duty."""
    verb = next((place for place, word in enumerate(words) if word in _SUFFERED | _CREATED | _PERFORMED), 0)
    is_done, has_modal = sentence.word(verb + 1) == "了", sentence.word(verb - 1) in ("会", "能", "可以")
    agent, patient = range(verb - has_modal), range(verb + 1 + is_done, len(words))
    is_dated = sentence.tag(agent.stop - 1) == "NT" or sentence.word(agent.stop - 1).startswith(("周", "星期"))
    is_agent = words[:verb] == ["谁"] or (_is_noun_phrase(sentence, agent) and not is_dated)
    if not is_agent or not _is_noun_phrase(sentence, patient) or sentence.tag(patient.start) == "CD":
        return
    modal = sentence.typed(range(agent.stop, verb)) if has_modal else ""
    if words[verb] in _SUFFERED and is_done != has_modal:
        before, after = f"{modal}被", "了" * is_done
    elif words[verb] in _CREATED and is_done and not has_modal and (words[0] == "谁" or sentence.words[0].is_name):
        before, after = "是", "的"
    elif words[verb] in _PERFORMED and not is_done and not has_modal:
        before, after = "由", ""
    else:
        return
    edits = _joined(sentence, language, patient, before, agent, range(verb, verb + 1), after)
    yield Construction("passive", verb, edits, (), before + words[verb])


def _time_first(sentence: Sentence, words: list[str], language: Language) -> Iterator[Construction]:
    """From 他昨天来了 to 昨天，他来了."""
    start = next((place for place, word in enumerate(sentence.words) if word.tag == "NT"), 0)
    stop = next((place for place in range(start, len(words)) if sentence.tag(place) != "NT"), 0)
    is_whole = not any(word.tag == "PU" or word.text in NEGATIONS | _ASKING for word in sentence.words[: len(words)])
    if is_whole and _is_noun_phrase(sentence, range(start)) and sentence.tag(stop) == "VV":
        edits = _joined(sentence, language, range(start, stop), "，", range(start), range(stop, len(words)))
        yield Construction("time_first", stop, edits, (), is_reordering=True)


def _comparison(sentence: Sentence, words: list[str], language: Language) -> Iterator[Construction]:
    """From 比上海少 to 少于上海."""
    if "比" in words and words[-1] in _COMPARED:
        than, last = words.index("比"), len(words) - 1
        if _is_noun_phrase(sentence, range(than)) and _is_noun_phrase(sentence, other := range(than + 1, last)):
            yield Construction(
                "comparison", last, _joined(sentence, language, range(than), f"{words[-1]}于", other), ()
            )


def _identity(sentence: Sentence, words: list[str], language: Language) -> Iterator[Construction]:
    """Between 谁是作者 and 作者是谁."""
    stop = len(words)
    if words[:2] in (["谁", "是"], ["什么", "是"]) and _is_noun_phrase(sentence, asked := range(2, stop)):
        yield Construction("identity", 1, _joined(sentence, language, asked, range(1, 2), range(1)), ())
    elif (
        words[-2:] == ["是", "谁"]
        and sentence.tag(0) not in ("DT", "PN")
        and _is_noun_phrase(sentence, asked := range(stop - 2))
    ):
        edits = _joined(sentence, language, range(stop - 1, stop), range(stop - 2, stop - 1), asked)
        yield Construction("identity", stop - 2, edits, ())
    elif words[1:2] == ["是"] and sentence.words[0].is_name and (words[-1] in _UNIQUE or "最" in sentence.text):
        is_plain = not any(word.tag in ("PU", "VV", "CC") or word.text in _ASKING for word in sentence.words[:stop])
        if is_plain and sentence.tag(stop - 1) == "NN" and "一" not in sentence.text:  # 之一 is one of many
            yield Construction("identity", 1, _joined(sentence, language, range(2, stop), range(1, 2), range(1)), ())


def _attribute(sentence: Sentence, words: list[str], language: Language) -> Iterator[Construction]:
    """Between 肝脏有什么功能 and 肝脏的功能是什么."""
    last = len(words) - 1
    if last > 2 and words[-1] in _ATTRIBUTES and words[-3] == "有" and words[-2] in ("什么", "哪些"):
        if sentence.tag(last - 3) in NOUNS and "对" not in words:
            asked = "是什么" if words[-2] == "什么" else "有哪些"
            edits = _joined(sentence, language, range(last - 2), "的", range(last, last + 1), asked)
            yield Construction("attribute", last, edits, ())
    elif last > 3 and words[-3] in _ATTRIBUTES and words[-4] == "的" and words[-2:] in (["是", "什么"], ["有", "哪些"]):
        edits = _joined(sentence, language, range(last - 3), f"有{words[-1]}", range(last - 2, last - 1))
        yield Construction("attribute", last - 2, edits, ())


def _whether(sentence: Sentence, words: list[str], language: Language) -> Iterator[Construction]:
    """From 会导致肺癌吗 to 是否会导致肺癌."""
    last = len(words) - 1
    if words[last] != "吗" or not NEGATIONS.isdisjoint(words) or not _ASKING.isdisjoint(words):
        return
    roots = (place for place in range(last) if sentence.relation(place) == "ROOT" and sentence.tag(place) == "VV")
    is_bare = set("了过会能").isdisjoint(sentence.text)  # the segmenter can join these to the word before
    main = last - 1 if sentence.tag(last - 1) == "VA" else next(roots, 0) * is_bare
    verb = next((place for place, word in enumerate(words) if word in _ASKED_ABOUT), main)
    if verb and not any(word.tag in ("AD", "P", "PU") or word.text in "你您我" for word in sentence.words[:verb]):
        edits = _joined(sentence, language, range(verb), "是否", range(verb, last))
        yield Construction("whether", verb, edits, ("是否", words[verb]))


def _date(sentence: Sentence, words: list[str], language: Language) -> Iterator[Construction]:
    """Between 在1921年写 and 于1921年写, after the subject."""
    for place, word in enumerate(words):
        if word in ("在", "于") and sentence.tag(place - 1) in (*NOUNS, "PN"):
            date = re.match(r"\d{4}年(\d+月)?(\d+日)?", sentence.text[sentence.words[place].end :])
            end = sentence.words[place].end + date.end() if date else -1
            if any(other.start == end and other.kind == Kind.VERB for other in sentence.words):
                edit = _put(sentence, range(place, place + 1), "于" if word == "在" else "在", language)
                yield Construction("date", place, [edit], ())
