//! The English names of regions and scripts, for naming a variant of a language. The tables are model-written.

const REGIONS: &str = "419 Latin America, AE United Arab Emirates, AF Afghanistan, AO Angola, AR Argentina, AT Austria, \
    AU Australia, BE Belgium, BJ Benin, BR Brazil, CA Canada, CD Congo-Kinshasa, CH Switzerland, CL Chile, CN China, \
    CO Colombia, DE Germany, DZ Algeria, EG Egypt, ES Spain, FR France, GB United Kingdom, HK Hong Kong, IE Ireland, \
    IN India, IQ Iraq, IR Iran, IT Italy, JO Jordan, KE Kenya, LB Lebanon, LI Liechtenstein, LU Luxembourg, MA Morocco, \
    MD Moldova, MX Mexico, MZ Mozambique, NG Nigeria, NL Netherlands, NZ New Zealand, PK Pakistan, PT Portugal, \
    RO Romania, SA Saudi Arabia, SG Singapore, SY Syria, TN Tunisia, TR Türkiye, TW Taiwan, TZ Tanzania, \
    US United States, ZA South Africa";
const SCRIPTS: &str = "Arab Arabic script, Cyrl Cyrillic, Deva Devanagari, Hans Simplified, Hant Traditional, Latn Latin script";

/// The name of a region's or a script's subtag, or the subtag itself if the tables lack it.
pub(crate) fn subtag_name(subtag: &str) -> &str {
    let mut entries = REGIONS.split(", ").chain(SCRIPTS.split(", "));
    entries.find_map(|entry| entry.strip_prefix(subtag)?.strip_prefix(' ')).unwrap_or(subtag)
}
