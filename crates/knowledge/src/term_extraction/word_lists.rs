//! Which words can be, or be in, a term.
//!
//! The lists here are model-written. Other languages have those of Stopwords ISO, whose English list is not used
//! because it has terms such as "index", "system" and "test".

use foldhash::HashSet;
use text::Language;

const ENGLISH: &str = "a about above across after again against all almost along already also although always am \
    among an and another any anyone anything are aren around as at be because been before being below between both \
    but by can cannot could couldn did didn do does doesn doing don done down due during each either else enough etc \
    even ever every except few for from further had hadn has hasn have haven having he her here hers him his how \
    however i if in instead into is isn it its itself just least less like ll many may me might more most mr mrs ms \
    much must my neither never no non none nor not nothing now off often on once one only onto or other others \
    otherwise our ours out over own per perhaps please rather re same several shall she should shouldn since so some \
    someone something still such than that the their them themselves then there therefore these they this those \
    though through thus to together too toward towards under unless until up upon us ve versus very via vs was wasn we well were \
    weren what when where whereas whether which while who whom whose why will with within without won would wouldn \
    yes yet you your yours yourself two three four five six seven eight nine ten \
    able according allow allows appear appears based became become becomes began called came come comes contain \
    containing contains found gave get gets getting give given gives go goes going gone got include included includes \
    including keep know known let made make makes making need needed needs provide provided provides put require \
    required requires said saw say says see seem seems seen show showed shown shows specified specifies specify take \
    taken takes taking tell think told took tried try trying unable use used uses using want wanted wants went \
    represent representing represents dr january february march april june july august september october november \
    december monday tuesday wednesday thursday friday saturday sunday";
/// English words that are no terms by themselves, but may be in one, as in "high risk" and "working day".
const EVERYDAY_ENGLISH: &str = "add additional ago amount area available back bad best better big case cause certain \
    change close common complete correct country create current day different early easy end example exist expect \
    fact fail far find first follow following full general good great group half hand help high higher hour \
    important increase invalid kind large last late later leave level likely little long look low lower main major mean \
    million minute missing month multiple name near new next number occur old open part people person place point possible \
    present previous problem read real reason recent remain remove result right run second set short similar \
    simple single small special specific start stop thing third time today total true false try type unknown usual \
    various way week whole word work world write year \
    effective empty local national official ongoing original worldwide";
const IGBO: &str = "a ahụ anyị bụ bụla dị e ebe ga gị ha ihe iji ka ma maka mana mgbe m na ndị nke niile nwere \
    n o ọ onye otu si site unu wee ya";
const KURMANJI: &str = "û an bi bo bû bûn çi da de di dike divê e em ev ew ez gelek hat hatiye hene her heye hûn in \
    ji jî kir kirin ku lê li me min ne nav pir ra re ser ta te tê tu vê ve vî wan we wê wek wî xwe ya ye yê yek yên";
const PASHTO: &str = "او په د ده دا دی دي دې دغه دوی ته تر چې ځکه خو خپل خپله سره شو شوه شوی شوي شي که کې کړ کړه \
    کړي کوي له لپاره لري نه هغه هغوی هم هر و وو وي یا یو یوه یې به باندې څخه";
/// Yoruba words without their marks, which writers use unevenly.
const YORUBA: &str = "abi amo ara ati atipe awon ba bayi bayii bee bi bii da de di e emi eyi eyii eyiti fe fi fun gba \
    gbe gbogbo gege gegebi inu je ju kan ki kii ko kosi la lati le lee leyin lo lodo lori lowo maa mi miiran mo mu naa ni \
    nigba nigbati ninu nipa nitori o ohun oun pe pelu re ri se si sibe so sope sugbon tabi ti titi tiwon to tun wa wi wipe \
    won wonyi wonyii yen yi yii yio yoo";
/// The words that may stand inside a term, as in "bill of lading" and "ligne de commande".
const LINKS: [(&str, &str); 6] = [
    ("en", "of"),
    ("fr", "de d du des à en l la"),
    ("es", "de del en"),
    ("pt", "de do da dos das em"),
    ("sw", "wa ya za la cha vya"),
    ("hi", "का की के"),
];
/// The prefixes that only a Persian verb has before a half-space.
const PERSIAN_VERB_PREFIXES: [&str; 2] = ["می\u{200C}", "نمی\u{200C}"];

/// What a word can do in a term.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum WordClass {
    /// It is in no term.
    Stop,
    /// It may stand between two content words.
    Link,
    /// It is no term alone.
    Everyday,
    /// It ends no term: an English adverb or participle.
    Modifier,
    /// It may be a term.
    Specific,
}

/// The lists of one language, with their words folded.
pub(super) struct WordLists {
    stop: HashSet<String>,
    links: HashSet<String>,
    everyday: HashSet<String>,
    /// The language's subtag.
    code: String,
}

impl WordClass {
    pub fn is_content(self) -> bool {
        !matches!(self, Self::Stop | Self::Link)
    }
}

impl WordLists {
    pub fn new(language: &Language) -> Self {
        let code = language.code();
        let own = |list: &'static str| list.split_whitespace().collect::<Vec<_>>();
        let published = |code: &str| stop_words::lookup(code).unwrap_or_default().to_vec();
        let stop = match code {
            "en" => own(ENGLISH),
            "ig" => own(IGBO),
            "kmr" | "ku" => own(KURMANJI),
            "ps" => own(PASHTO),
            "yo" => own(YORUBA),
            "prs" | "pes" => published("fa"),
            "ckb" => published("ku"),
            code => published(code),
        };
        let links = LINKS.iter().find(|(known, _)| *known == code).map_or("", |(_, links)| links);
        let folded = |words: Vec<&str>| words.iter().map(|word| text::folded(word, language)).collect();
        Self {
            stop: folded(stop),
            links: folded(own(links)),
            everyday: folded(own(if code == "en" { EVERYDAY_ENGLISH } else { "" })),
            code: code.into(),
        }
    }

    /// The class of a word, which is given as it is written and folded.
    pub fn class_of(&self, spelling: &str, folded: &str) -> WordClass {
        let is_letter = folded.chars().count() == 1 && folded.starts_with(char::is_lowercase);
        let is_listed = self.stop.contains(folded)
            || self.code == "yo" && self.stop.contains(&text::without_marks(folded))
            || PERSIAN_VERB_PREFIXES.iter().any(|prefix| spelling.starts_with(prefix));
        if self.links.contains(folded) {
            WordClass::Link
        } else if is_listed || is_letter {
            WordClass::Stop
        } else if self.code != "en" {
            WordClass::Specific
        } else if is_english_modifier(spelling) {
            WordClass::Modifier
        } else if self.is_everyday(folded) {
            WordClass::Everyday
        } else {
            WordClass::Specific
        }
    }

    fn is_everyday(&self, word: &str) -> bool {
        let endings = [("", ""), ("s", ""), ("ies", "y"), ("ing", ""), ("ing", "e")];
        endings.iter().any(|(ending, base)| {
            word.strip_suffix(ending).is_some_and(|stem| self.everyday.contains(&format!("{stem}{base}")))
        })
    }
}

fn is_english_modifier(word: &str) -> bool {
    const NOUNS: [&str; 8] = ["eed", "supply", "assembly", "family", "anomaly", "reply", "Italy", "monopoly"];
    let has_ending = word.len() > 4 && (word.ends_with("ed") || word.ends_with("ly"));
    has_ending && !NOUNS.iter().any(|noun| word.ends_with(noun))
}
