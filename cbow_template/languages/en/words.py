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

# No rewrite changes these, or brings one in.
QUANTIFIERS = _words(
    """all almost always any anybody anyone anything approximately barely both each either enough every everybody
    everyone everything few fewer half hardly least less majority many minority more most much multiple nearly
    neither no nobody none nothing numerous only rarely roughly scarcely seldom several single some somebody someone
    something"""
)
TIMES = _words(
    """hour day week weekend month year decade century morning afternoon evening night today tonight tomorrow
    yesterday ago season spring summer autumn winter monday tuesday wednesday thursday friday saturday sunday january
    february march april june july august september october november december"""
)
MEASURES = _words(
    """zero one two three four five six seven eight nine ten dozen hundred thousand million billion trillion first
    second third last next percent minute dollar euro pound cent yen mile kilometre kilometer metre meter inch foot
    acre gram kilogram ton tonne litre liter gallon"""
)
NO_PASSIVE = _words(
    """become cost equal fit get hate lack last leave like love marry mean meet need reach resemble suit take total
    want weigh contain comprise include involve enter join turn go come feel seem remain stay look face suffer do
    visit receive flee lose escape change enjoy know believe prefer attend seat star boast undergo experience
    show swim finish"""
)
TWO_OBJECTS = _words(
    """appoint award bring call charge consider crown declare deny elect fine give grant hand lend name offer owe pay
    promise sell send serve show teach tell"""
)
# Nouns that take either possessive: "the city of Paris" is not "Paris's city".
OWNED = _words(
    """area author boss border budget campus capital ceo chairman climate coach coast creator culture currency daughter
    death debt decision director economy father flag founder gdp government headquarters history husband inventor
    language leader manager mayor minister mother music novel owner parliament policy population president price profit
    revenue ruler son stock successor theory wife work brother sister army export industry birthplace height"""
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
