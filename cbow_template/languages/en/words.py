"""The closed word classes of English."""

from ..grammar import Role


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


BE = _words("be am is are was were been being 'm 're")
HAVE = _words("have has had having 've")
DO = _words("do does did")
MODALS = _words("will would can could may might must shall should 'll 'd ca wo")
NEGATIONS = _words("not n't never no cannot")
DETERMINERS = _words("a an the its his her their our my your this these those some any each every")
PRONOUNS = _words("i you he she it we they me him us them himself herself itself themselves")
LINKS = _words("and but or who which that whom")
PARTICLES = _words("up out off down away back over around apart together")
PREPOSITIONS = PARTICLES | _words(
    """about above across after against along alongside amid among amongst as at atop before behind
    below beneath beside between beyond by despite during except for from in inside into like near of
    on onto outside per since than through throughout to toward towards under unlike until upon via
    with within without"""
)
ASIDES = _words(
    """also then later now still already currently subsequently eventually originally previously
    formerly initially recently finally again often usually sometimes soon once thus however just"""
)
OTHER_FUNCTION_WORDS = _words(
    """'s nor so yet if because although though while whereas whether unless when where why how what
    whose there here such both either neither all other another"""
)
FUNCTION_WORDS = frozenset().union(
    BE, HAVE, DO, MODALS, NEGATIONS, DETERMINERS, PRONOUNS, LINKS, PREPOSITIONS, OTHER_FUNCTION_WORDS
)


CLOSED_CLASSES = {
    Role.OTHER: OTHER_FUNCTION_WORDS,
    Role.COMMA: _words(","),
    Role.CONJUNCTION: LINKS,
    Role.RELATIVE: _words("who which that"),
    Role.PRONOUN: PRONOUNS,
    Role.DETERMINER: DETERMINERS,
    Role.PREPOSITION: PREPOSITIONS,
    Role.AUXILIARY: BE | HAVE | DO | MODALS,
    Role.NEGATION: NEGATIONS,
    Role.ASIDE: ASIDES,
}
