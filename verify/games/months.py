"""Whether a word may be a month, as a spreadsheet of any language shortens it."""

import re

# The months of 57 languages in Unicode's CLDR 49, as far as their first six letters are ASCII.
_STARTS = (
    " abendu abril abuztu agosti agosto agustu aibre apiril aprel aprile aprili aprill aral august augusz avgust"
    " avqust avril awst awwiss azaroa baland bealta bir chwefr czerwc czerwi decemb deirea dekabr desemb detsem"
    " dezemb dhjeto dicemb diciem disemb disyem duben dubna ean ebrill ekaina ekim elokuu enero eyl feabhr febbra"
    " febrei febrer februa fevere fevral frar gegu gener gennai giugno gorffe grudni grudzi gruodi gusht hazira hein"
    " helmik huhtik hulyo hunyo hydref ianuar ionawr iraila iulie iunie iyl iyn iyul iyun jaanua janar janeir jannar"
    " januar janvie jouluk juille juin julai julho julie julij juliol july june junho junie junij junio juny juuli"
    " juuni kas kes kolovo korrik kovas kovo kwieci kwietn lapkri leden ledna liepa liepos lipanj lipca lipiec"
    " lipnja listop lokaku luglio lulju lutego luty maalis maart machi maggio maiatz maig maijs maio maja marca"
    " march marec maret marras marso martie marts martxo marzec marzo marzu mawrth mayo medi mee mehefi meithe mejju"
    " nisan nobyem noiemb nollai novemb noviem noyabr ocak octobe octobr octomb octubr ogos oktabr oktoba oktobe"
    " oktobr oktoob oktubr oktyab otsail ottobr ottubr outubr pebrer prill prosin qersho rhagfy rugpj rugs rujan"
    " rujna samhai sausio sausis sentab sentya septem septie setemb settem setyem shkurt shtato sierpi sierpn sije"
    " spalio spalis srpanj srpen srpna srpnja studen stycze styczn sviban svibnj syysku szepte tachwe tammik temmuz"
    " tetor toukok travan travnj urria urtarr uztail vasari veebru velja wrzesi xaneir xullo yanvar"
)
_ROMAN_OR_CONTRACTED = re.compile("[ivx]+|grd|mrt|mrz|rgp|rgs|spl|thg|vlj")


def may_be_month(word: str) -> bool:
    return not word.isascii() or f" {word.lower()}" in _STARTS or bool(_ROMAN_OR_CONTRACTED.fullmatch(word.lower()))
