"""Word lists for the name rule."""

from ...text.lexicon import word_set

# Offices and ranks, which a summary may put before a name or after a place.
ROLES = word_set(
    """president minister secretary chancellor premier governor gov senator sen rep representative
    congressman congresswoman mayor mp mps msp msps mep am mla councillor cllr speaker leader
    ambassador commissioner chairman chairwoman chair director executive ceo chief officer manager
    coach captain capt boss judge justice attorney prosecutor sheriff coroner general gen colonel
    col major lieutenant lt sergeant sgt admiral commander constable pc inspector insp detective det
    superintendent supt king queen prince princess pope bishop archbishop cardinal father professor
    deputy vice former acting spokesman spokeswoman republican democrat democratic conservative
    tory"""
)
ALSO_SURNAMES = word_set("king queen prince pope bishop major judge justice constable")
INSTITUTIONS = word_set(
    """bank university college school institute academy museum ministry department church court
    council house republic isle gulf duke duchess earl"""
)
PARTICLES = word_set("van von de der den del della di da du la le al el bin ibn")
# At the start of a sentence these are names, unless a word such as "you" or "the" follows.
FIRST_NAMES = word_set(
    """will may mark bill rose grace hope faith joy frank pat rob sue jack nick drew grant dawn
    holly ivy lily penny ray rod earl heather amber autumn chase cliff dean miles ruby sandy violet
    wade carol bob chuck don hunter mason brown baker cook bush trump"""
)
AFTER_VERB = word_set("i you he she it we they the a an this that these those my your our there of")
# At the start of a sentence these belong to a name that follows: "North Korea".
COMPASS = word_set("north south east west northern southern")
# Written with a capital, though they name nothing.
NOT_NAMES = word_set(
    """i yes ok okay tv gbp usd eur jpy rmb cny inr rs chf don't doesn't didn't isn't aren't wasn't
    weren't can't couldn't won't wouldn't shouldn't hasn't haven't hadn't"""
)

_SAME = """
    uk, britain, british, briton, united kingdom; us, usa, america, american, united states;
    eu, european union; un, united nations; europe, european; africa, african; asia, asian;
    england, english; scotland, scottish, scot; wales, welsh; ireland, irish; france, french;
    germany, german; spain, spanish, spaniard; italy, italian; portugal, portuguese;
    netherlands, dutch; belgium, belgian; switzerland, swiss; austria, austrian; sweden, swedish;
    norway, norwegian; denmark, danish; finland, finnish; iceland, icelandic; poland, polish;
    greece, greek; turkey, turkish; russia, russian; ukraine, ukrainian; hungary, hungarian;
    romania, romanian; bulgaria, bulgarian; serbia, serbian; croatia, croatian; china, chinese;
    japan, japanese; korea, korean; india, indian; pakistan, pakistani; bangladesh, bangladeshi;
    afghanistan, afghan; iran, iranian; iraq, iraqi; syria, syrian; israel, israeli;
    palestine, palestinian; lebanon, lebanese; yemen, yemeni; egypt, egyptian; libya, libyan;
    tunisia, tunisian; algeria, algerian; morocco, moroccan; nigeria, nigerian; ghana, ghanaian;
    kenya, kenyan; somalia, somali; ethiopia, ethiopian; sudan, sudanese; uganda, ugandan;
    zimbabwe, zimbabwean; thailand, thai; vietnam, vietnamese; indonesia, indonesian;
    malaysia, malaysian; philippines, philippine, filipino; nepal, nepalese; taiwan, taiwanese;
    australia, australian; canada, canadian; mexico, mexican; brazil, brazilian; cuba, cuban;
    argentina, argentine, argentinian; chile, chilean; colombia, colombian; peru, peruvian;
    venezuela, venezuelan; jamaica, jamaican; rwanda, rwandan; tanzania, tanzanian;
    latvia, latvian; lithuania, lithuanian; estonia, estonian; albania, albanian; bosnia, bosnian;
    dr, doctor; prof, professor; gov, governor; sen, senator; sgt, sergeant; lt, lieutenant;
    capt, captain; col, colonel; det, detective; insp, inspector; supt, superintendent;
    rev, reverend; ltd, limited; corp, corporation; ave, avenue; rd, road; mt, mount
"""
_GROUPS = [[name.strip() for name in group.split(",")] for group in _SAME.split(";")]
# Each name, and the names that mean the same.
SYNONYMS = {name: group for group in _GROUPS for name in group}
