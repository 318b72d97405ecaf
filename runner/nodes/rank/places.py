"""The English words for countries and their people, so that "French" matches "France" wherever it stands in a title."""

_COUNTRIES = """
    afghanistan afghan, albania albanian, algeria algerian, argentina argentine argentinian, armenia armenian,
    australia australian aussie, austria austrian, azerbaijan azeri, bahrain bahraini, bangladesh bangladeshi,
    belarus belarusian, belgium belgian, bolivia bolivian, bosnia bosnian, brazil brazilian, bulgaria bulgarian,
    cambodia cambodian, cameroon, canada canadian, chile chilean, china chinese, colombia colombian, congo congolese,
    croatia croatian, cuba cuban, cyprus cypriot, czechia czech, denmark danish, ecuador, egypt egyptian,
    estonia estonian, ethiopia ethiopian, finland finnish, france french, germany german, ghana ghanaian, greece greek,
    guatemala, haiti haitian, honduras, hungary hungarian, iceland icelandic, india indian, indonesia indonesian,
    iran iranian, iraq iraqi, ireland irish, israel israeli, italy italian, japan japanese, jordan jordanian,
    kazakhstan kazakh, kenya kenyan, korea korean, kuwait kuwaiti, latvia latvian, lebanon lebanese, liberia liberian,
    libya libyan, lithuania lithuanian, malaysia malaysian, mali malian, mexico mexican, morocco moroccan,
    myanmar burma burmese, nepal nepalese nepali, netherlands dutch, niger, nigeria nigerian, norway norwegian,
    pakistan pakistani, palestine palestinian, peru peruvian, philippines philippine filipino, poland,
    portugal portuguese, qatar qatari, romania romanian, russia russian, rwanda rwandan, saudi, scotland scottish,
    senegal senegalese, serbia serbian, singapore, slovakia slovak, slovenia slovenian, somalia somali, spain spanish,
    sudan sudanese, sweden swedish, switzerland swiss, syria syrian, taiwan taiwanese, tanzania, thailand thai,
    tunisia tunisian, turkey turkish, uganda ugandan, uk britain british briton, ukraine ukrainian, uruguay,
    usa america american, venezuela venezuelan, vietnam vietnamese, wales welsh, yemen yemeni, zambia, zimbabwe
"""

COUNTRIES = {
    form: names.split()[0] for names in _COUNTRIES.split(",") for name in names.split() for form in (name, name + "s")
}
