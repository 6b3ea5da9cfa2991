"""Lists of common English words by their part in a sentence. They stand in for a tagger when entities are read."""

from wakeful.cognition.language.words import stem, vocabulary


def stems(listing: str) -> frozenset[str]:
    return frozenset(map(stem, vocabulary(listing)))


BEFORE_NOUN = vocabulary("""
    a about after against an another any around at before between both by during each every few for from had has have
    her his in inside into its many more my near of on other our over own s several some the their these those through
    under with without your
""")
BEFORE_VERB = vocabulary("""
    can cannot could d did didn do does doesn don gonna he i it ll might must she should t that they to ve wanna we
    which who will would you
""")
BEFORE_MONTH = vocabulary("by during early from in last late mid next of on since this until")
SMALL_NAMES = vocabulary("An Can Do Don He So Will")
TITLES = vocabulary("mr mrs ms miss mx dr prof professor sir herr frau mme sra")
PARTICLES = vocabulary("of de del der den van von da di du la le bin al")
"""These may stand inside a name."""

VERBS = stems("""
    add agree appreciate ask ate became become began begin believe bet bought bring brought build built buy call came
    catch change check come create decide die done drive eat enjoy feel fell felt find finish forget found gave get give
    given go goes gone got guess happen hate hear heard held help hold hope imagine include join keep kept knew know
    lead learn leave led left let like live look lose lost love made make manage mean meet met miss move need open pay
    play prefer put ran read remember remind run said saw say see seem seen send sent set share show sound speak spend
    spent spoke start stay stop take taken talk tell thank think thought told took try turn use visit wait want watch
    went wish won wonder work write wrote
""")
DESCRIBING = vocabulary("""
    able actually additional ago almost along already alright although always amazing anyway away awesome back bad best
    better big bigger biggest busy certain comfortable cool crazy creative current cute dear different due early easy
    else enough entire even ever excited exciting extra fantastic far favorite favourite fine first five forward four
    free full fun future glad good great happy hard high however huge important inspiring interesting large last late
    later latest least less little local long lovely low main major many maybe much negative never new next nice often
    old one past perfect personal plus positive pretty previous proud quick quite ready real recent right rough sad safe
    second short similar simple since small soon sorry special specific still strong super supportive sure sweet third
    though three together top total tough towards true two unique various well whether whole wild within worth wrong yet
    young
""")
NOT_THINGS = stems("""
    aah action advice afternoon ah amount anybody anyone anything approach area aspect attention aw aww balance beauty
    benefit bit blast bunch bye care case challenge chance cheers choice comfort commitment confidence congrats
    congratulations connection couple courage course creativity dang day dedication detail determination difference
    dream effort encouragement end energy etc evening everybody everyone everything example experience expression fact
    faith focus freedom goal goodbye gosh growth haha hello hey hi hmm hour idea impact importance information
    inspiration item journey joy kind level life lol lot luck matter meaning memory mind minute moment month morning
    motivation nah news night nobody none nope note nothing number oh ok okay omg oof ooh opportunity option others ouch
    part passion peace people person perspective photo photography pic picture place please pm point power process
    progress purpose quality question reason reminder rest result sec sense side situation solution somebody someone
    something sort spirit step strength stuff success support thing thx time tip today tomorrow ton tonight type ugh
    value vibe way week weekend whoa woah woo word world wow yay yeah year yep yes yesterday yup
""")
CALENDAR = stems("""
    april august december february friday january july june march may monday november october saturday september sunday
    thursday tuesday wednesday
""")
