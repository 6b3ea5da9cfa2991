"""The grammar around a date that CLDR lacks, for each language: prepositions, case endings and lookalikes."""

from dataclasses import dataclass

from wakeful.cognition.language.words import vocabulary


@dataclass(frozen=True)
class Grammar:
    """Lists are separated by spaces. A hyphen marks an affix: "-ssa" joins the word before it, "d'-" the word after."""

    locales: str
    """The CLDR locales that have the names. The first also gives the order of day, month and year."""
    before: str = ""
    """Words that show the next word to be a month: "im Mai"."""
    after: str = ""
    """The same, for words that follow it: "toukokuussa"."""
    cases: str = ""
    """Endings that replace the name's own: "мае" for "май"."""
    of: str = ""
    """Words between a month and its year, besides those in CLDR's date formats."""
    links: str = ""
    """The words for "to", "and" and "between", in that order. The last ones may be left out."""
    synonyms: str = ""
    """Other wordings of CLDR's relative dates, as "old>new, old>new"."""
    unless: str = ""
    """A pattern for the phrases that only look like dates."""
    unmistakable: bool = False
    """Whether a month's name means nothing else, and so needs no word beside it."""
    spaced: bool = True
    """Whether words end at a space."""


LOOKALIKES = vocabulary("""
    abril april aprile august augusta augustus avril julija julio juni maggio mai maj maja marca marco mars marta mei
    августа августе августу марта марте марту юли aralik ekim ocak
""")
"""Names of months that are also people or things, unaccented. They are doubted when their case is not CLDR's:
Spanish "Julio" is a man and "julio" a month, whereas Turkish "Ocak" is a month and "ocak" a stove."""

_FRENCH = r"\b(?:qu|que|quoi|quel\w*|j|ai|nous|vous|avons|tu|le|la|les|est|une?|dit|fait|soir|matin|d|avant)\b"
_HERE = rf"(?<!{_FRENCH}.{{0,80}})\bhier\b(?!.{{0,80}}{_FRENCH})"  # German and Dutch
_MORE = (  # Romanian
    r"\bmai (?:mul[tț]\w*|pu[tț]in\w*|mar[ei]|mic[aăi]?|bun[aăei]?|bine|sus|jos|devreme|t[aâ]rziu|[iî]nainte|departe)\b"
)
_PLACE = r"(?-i:\p{Lu}\w+ de \p{Lu}\w+)|r[ií]o de janeiro|cinco de mayo"

# Where two languages read the same words differently, the first wins.
GRAMMARS = {
    "Latin": (
        Grammar(
            "de de_AT",
            "im am vom seit ab bis anfang mitte ende monat",
            links="bis und zwischen",
            synonyms="letzte >letzten , letzte >letzter , letztes >letzten , letzten Jahr>letzten Jahres, "
            "diese >dieser , diesen >diesem , dieses >diesem , dieses Jahr>dieses Jahres, #>einem, #>einer",
        ),
        Grammar(
            "es es_PE",
            "en de del el desde hasta durante para mes",
            links="a|al|hasta y entre",
            synonyms="el >del , #>un, #>una",
            unless=rf"{_PLACE}|hoy (?:en )?d[ií]a|\d mayo (?!de)\p{{L}}",
        ),
        Grammar(
            "fr",
            "en de d'- le du depuis jusqu'en début mi fin mois",
            links="à|au|jusqu'en et entre",
            synonyms="l'année dernière>l'an dernier, le >du , #>un, #>une",
            unless=f"{_HERE}|{_MORE}",
        ),
        Grammar(
            "pt",
            "em de do desde até durante dia mês",
            links="a|até e entre",
            synonyms="este >neste , este >deste , esta >nesta , #>um, #>uma",
            unless=_PLACE,
        ),
        Grammar(
            "it",
            "a ad in di d'- da dal del nel il l'- inizio metà fine mese",
            links="a|ad|al e tra|fra",
            synonyms="settimana scorsa>scorsa settimana, mese scorso>scorso mese, anno scorso>scorso anno, #>un, #>una",
        ),
        Grammar("ca", "al a el de d'- del mes", links="a|al i entre", synonyms="el >del "),
        Grammar("ro", "în in din pe luna lunii", links="până și între", unless=_MORE),
        Grammar("nl", "in op sinds vanaf begin half eind maand", links="tot en tussen", synonyms="#>een"),
        Grammar("sv", "i den sedan från under av", links="till och mellan"),
        Grammar("da", "i den siden fra af", links="til og mellem"),
        Grammar("nb", "i den siden fra av", links="til og mellom"),
        Grammar(
            "cs", "v od do během začátkem koncem", cases="u i em", links="do|až a mezi", synonyms="minulý rok>loni"
        ),
        Grammar("sk", "v vo od do počas začiatkom koncom", cases="i e om", links="do|až a medzi"),
        Grammar(
            "pl",
            "w we od do z początku koniec połowie",
            cases="u ie zie ym em",
            links="do i|a między",
            synonyms="dzisiaj>dziś, zeszłym>ubiegłym, w zeszłym roku>zeszłego roku",
            unless=r"\d\. listopada",  # Croatian, where it is October
        ),
        Grammar("hr", "u od do tijekom početkom krajem", cases="u i om og", links="do i između"),
        Grammar("sr_Latn", "u od do tokom početkom krajem", cases="a u", links="do i između"),
        Grammar("sl", "v od do konec začetku", cases="a u", links="do in med", unless=r"\blani\b"),
        Grammar("lt", after="mėnesį mėnesio mėn", links="iki ir"),
        Grammar("fi", after="-ssa -n -sta -hun -lle -lta -ksi", unmistakable=True),
        Grammar(
            "hu",
            after="-ban -ben -i -tól -től -ig -ra -re elején közepén végén óta hónapban",
            synonyms="előző>múlt, hét>héten, előző év>tavaly, ez a hét>ezen a héten, ez az év>idén",
        ),
        Grammar(
            "tr",
            after="-ta -te -da -de -taki -teki -daki -deki -ki -kü ayı ayında ayındaki ayının ayından",
            of="yılı yılının",
        ),
        Grammar("id", "bulan pada sejak selama awal akhir tanggal tahun", links="sampai|hingga dan antara"),
        Grammar(
            "vi",
            "ngày",
            links="đến|tới và giữa",
            unless=r"(?:mỗi|một|hàng) tháng \d|tháng \d+ (?:lần|triệu|ngày)",  # so much a month
            unmistakable=True,
        ),
    ),
    "Cyrillic": (
        Grammar(
            "ru",
            "в с со до по за к на от после начале середине конце начала конца",
            cases="е ю у ем ом",
            links="по|до и между",
            synonyms="в прошлом году>прошлого года, в этом году>этого года, "
            "# неделю>неделю, # месяц >месяц , # год >год ",
        ),
        Grammar(
            "uk",
            "у в з із до за від після початку середині кінці наприкінці",
            cases="і ому ем",
            links="по|до і|та між",
            synonyms="учора>вчора, минулого року>торік",
        ),
        Grammar("bg", "през от до на месец", links="до и между", synonyms="предходната>миналата, предходен>миналия"),
        Grammar("sr", "у од до током почетком крајем", cases="а у", links="до и између"),
    ),
    "Greek": (
        Grammar(
            "el",
            "το τον του στις από μέχρι αρχές μέσα τέλη μήνα",
            cases="ο",
            links="έως|ως|μέχρι και μεταξύ",
            synonyms="χθες>χτες, πέρσι>πέρυσι, προηγούμενος μήνας>προηγούμενο μήνα, προηγούμεν>περασμέν, πριν από>πριν",
        ),
    ),
    "Arabic": (
        Grammar(
            "ar ar_SY ar_MA ar_DZ",
            "في وفي ب- ل- شهر بشهر لشهر منذ خلال حتى بداية منتصف نهاية عام سنة",
            of="من",
            links="إلى|حتى و بين",
            synonyms="السنة الماضية>العام الماضي, السنة الحالية>هذا العام, أمس>بالأمس, قبل>منذ",
            unless=r"(?:في|ذلك|نفس) اليوم|اليوم ال\w+",  # "the day"
        ),
        Grammar("fa", "در از تا ماه اوایل اواخر سال", "ماه", links="تا و بین", unless=r"(?:در|از) مه\b"),  # fog
        Grammar("ur", after="میں سے تک کے کی کا کو", unless=r"\bکل\b"),  # also "whole"
    ),
    "Hebrew": (
        Grammar(
            "he",
            "ב- וב- מ- חודש בחודש מאז עד בתחילת בסוף",
            links="עד",
            unless=r"(?:ראש|כל|סוף) ה\w+|\bה(?:יום|שבוע|חודש|שנה) ה\w+",  # "the day", "the year"
        ),
    ),
    "Devanagari": (
        Grammar(
            "hi",
            after="में से तक का की के को महीने माह",
            of="के",
            synonyms="पिछला>पिछले, वर्ष>साल, माह>महीने, सप्ताह>हफ़्ते",
            unless="आज कल",  # nowadays
        ),
    ),
    "Bengali": (Grammar("bn", after="-ে -ের -তে মাসে মাসের থেকে"),),
    "Tamil": (Grammar("ta", after="மாதம் மாதத்தில் மாத"),),
    "Thai": (
        Grammar("th", "เดือน- วันที่- ปี- พ.ศ. ค.ศ.", of="ของ", links="ถึง", unless="ทุกวันนี้", unmistakable=True, spaced=False),
    ),
    "Hangul": (Grammar("ko", links="부터|에서", unless="오늘날", unmistakable=True, spaced=False),),
    # Japanese writes its months as Chinese does, so the Chinese patterns read them.
    "Hiragana": (
        Grammar("ja", synonyms="か月>ヶ月, か月>カ月", unless=r"(?:年の?)?\d+月|月\d+日|一昨年", spaced=False),
    ),
}
