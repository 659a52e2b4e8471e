// Generated from Rust by `UPDATE_TYPES=1 cargo test --workspace --bin tarjuman-desktop bindings`.

/**
 * A model that is not in the catalog.
 */
export type AddedModel = {
/**
 * The model's repository, or the absolute path of its folder or file.
 */
id: string,
/**
 * The memory that the loaded model takes, in MB.
 */
memory_mb: number,
/**
 * The client whose text the model was trained on. The model is offered for that client's jobs alone.
 */
client: string | null, };

/**
 * A religious or political term that a translation has and its source lacks.
 */
export type AddedTerm = {
/**
 * The segment's number.
 */
segment: number,
/**
 * The concept that the term stands for.
 */
concept: string,
/**
 * The term as the arm wrote it.
 */
word: string,
/**
 * The arm's translation.
 */
translation: string, };

/**
 * Some sentences and their translation, as plain text. One side is empty for a sentence without a partner.
 */
export type AlignedRow = {
/**
 * The source sentences.
 */
sources: Array<string>,
/**
 * The translated sentences.
 */
targets: Array<string>,
/**
 * The estimated chance that the pair is right, from 0 to 1. `None` if there is no pair, or a person has changed
 * or accepted it.
 */
confidence: number | null,
/**
 * Why the pair stays out of a memory until a person accepts it.
 */
doubt: AlignmentDoubt | null, };

/**
 * A reason to have a person look at a pair.
 */
export type AlignmentDoubt = "unsure" | "numbers" | "untranslated" | "rearranged";

/**
 * The statistics of one annotator.
 */
export type Annotator = {
/**
 * The annotator's name.
 */
name: string,
/**
 * The number of questions answered.
 */
labels: number,
/**
 * The number of questions skipped.
 */
skipped: number,
/**
 * The mean score before standardising, from 0 to 100. `None` without scores.
 */
mean_score: number | null,
/**
 * The median time for a label, in seconds. `None` if none was timed.
 */
seconds: number | null,
/**
 * The number of attention checks taken.
 */
checks: number,
/**
 * The number of checks in which the damaged copy was put below its original.
 */
checks_passed: number, };

/**
 * Inter-annotator agreement on the translations that several annotators rated.
 */
export type AnnotatorAgreement = {
/**
 * The measure that the translations were rated by.
 */
measure: LabelMeasure,
/**
 * The number of translations that several annotators rated.
 */
translations: number,
/**
 * Krippendorff's alpha for interval data. `None` where the ratings never vary.
 */
alpha: number | null,
/**
 * Alpha's 95% confidence interval, by a bootstrap over the sources. `None` where those are too few.
 */
alpha_interval: Interval | null,
/**
 * Whether `alpha` and its interval are of standardised scores.
 */
is_standardised: boolean,
/**
 * Alpha of the ratings as they were given.
 */
raw_alpha: number | null,
/**
 * The agreement of each pair of annotators.
 */
pairs: Array<PairAgreement>, };

/**
 * How far one of a campaign's annotators has come.
 */
export type AnnotatorProgress = {
/**
 * The annotator's name.
 */
name: string,
/**
 * The number of items that the annotator has judged.
 */
done: number,
/**
 * The number of items that the annotator is to judge in all.
 */
assigned: number, };

/**
 * What one arm assumes or adds.
 */
export type ArmBias = {
/**
 * The arm's name.
 */
arm: string,
/**
 * The guessed genders. There are none for a recording, or unless the source language leaves open what the target shows.
 */
genders: Array<GenderGuess>,
/**
 * The loaded terms that the arm added.
 */
added: Array<AddedTerm>, };

/**
 * A bandit's view of one arm for one sentence.
 */
export type ArmEstimate = {
/**
 * The arm's name.
 */
arm: string,
/**
 * The expected reward. `None` before the arm's first.
 */
estimate: number | null,
/**
 * The exploration bonus, which is added to the estimate. Thompson sampling draws it, and it can be
 * negative.
 */
bonus: number,
/**
 * The number of earlier pulls, including those whose reward had not arrived.
 */
pulls: number,
/**
 * Whether the arm was chosen.
 */
chosen: boolean, };

/**
 * An arm that dropped out of a job.
 */
export type ArmFailure = {
/**
 * The arm's name.
 */
arm: string,
/**
 * What went wrong, in words.
 */
cause: string, };

/**
 * One arm's scores against the confirmed translations.
 */
export type ArmFigures = {
/**
 * The arm's name.
 */
arm: string,
/**
 * The number of confirmed segments that it translated.
 */
segments: number,
/**
 * Its BLEU, chrF++ and TER, with confidence intervals.
 */
figures: Array<Figure>, };

/**
 * One system's place in a ranking.
 */
export type ArmRank = {
/**
 * The system's name.
 */
arm: string,
/**
 * The number of segments on which the system was judged.
 */
segments: number,
/**
 * The mean over those segments.
 */
mean: number,
/**
 * The mean of the values as they were given, before any standardising.
 */
raw_mean: number,
/**
 * The mean's 95% confidence interval. `None` where there are too few labels.
 */
interval: Interval | null,
/**
 * Whether the system leads the next one by more than chance would explain.
 */
beats_next: boolean,
/**
 * The system's cluster, from 1. It beats every system of a later cluster.
 */
cluster: number,
/**
 * The best and the worst rank that the tests leave open.
 */
rank_range: [number, number], };

/**
 * The systems in the order of people's labels.
 */
export type ArmRanking = {
/**
 * What the systems are ranked by.
 */
measure: RankingCriterion,
/**
 * Whether the means, intervals and tests are of scores that were standardised for each annotator.
 */
is_standardised: boolean,
/**
 * The systems, the best first.
 */
arms: Array<ArmRank>,
/**
 * The test of each pair of systems, in the order of the ranking.
 */
tests: Array<PairedTest>,
/**
 * What the ranking shows about its first system.
 */
outcome: RankingOutcome,
/**
 * The outcome in words.
 */
conclusion: string, };

/**
 * An arm with the DQN's value of it for one sentence.
 */
export type ArmValue = {
/**
 * The arm's name.
 */
arm: string,
/**
 * The arm's Q-value. `None` before its first reward.
 */
value: number | null,
/**
 * Whether the arm is in the group.
 */
chosen: boolean, };

/**
 * Who labels, and how. A batch has its own task, order and checks.
 */
export type Assignment = {
/**
 * The annotator's name, as it was typed.
 */
annotator: string,
/**
 * The kind of label to give.
 */
task: LabelTask,
/**
 * Whether a damaged copy is sometimes put among the candidates, as an attention check.
 */
has_checks: boolean,
/**
 * Whether every question is drawn at random, and not only a share of them.
 */
is_random: boolean,
/**
 * The seed of the random questions. Annotators with the same seed get the same ones.
 */
seed: number, };

/**
 * An attempt to correct a candidate.
 */
export type Attempt = {
/**
 * The instruction model that made the correction. `None` means span repair.
 */
enhancer: string | null,
/**
 * The enhancer's prompt. `None` if there was none, or it has been erased.
 */
prompt: string | null,
/**
 * The candidate's text before the correction.
 */
before: string,
/**
 * The corrected text.
 */
after: string,
/**
 * The reward of `before`.
 */
reward_before: number,
/**
 * The reward of `after`.
 */
reward_after: number,
/**
 * Whether the corrected text replaced the candidate's.
 */
is_kept: boolean,
/**
 * Why the correction was not kept.
 */
objection: string | null, };

/**
 * A backup of a project.
 */
export type Backup = {
/**
 * The path of the backup's file.
 */
path: string,
/**
 * When the backup was made, in UTC and RFC 3339 format.
 */
made_at: string,
/**
 * The documents in the backup.
 */
documents: Array<DocumentInfo>, };

/**
 * The counts for one class of segments, such as a range of match scores.
 */
export type Band = {
/**
 * The band's name, as in "95–99%".
 */
name: string,
/**
 * The number of segments.
 */
segments: number,
/**
 * The number of source words.
 */
words: number,
/**
 * The number of source words in confirmed segments.
 */
confirmed_words: number,
/**
 * The time spent editing the segments.
 */
editing_seconds: number, };

/**
 * What the arms assume or add beyond their sources.
 */
export type BiasReport = {
/**
 * The findings for each arm.
 */
arms: Array<ArmBias>,
/**
 * How many of the document's segments each arm translated.
 */
segments: number,
/**
 * The loaded concepts that were looked for: those that both languages have a word list for.
 */
concepts: Array<string>, };

/**
 * A file that has a job's sources beside their translations.
 */
export type BilingualFormat = "review-docx" | "xliff" | "tmx";

/**
 * What a price is for.
 */
export type BilledUnit = "word" | "character";

/**
 * Some words of a draft, and the earlier translation that they come from.
 */
export type Borrowing = {
/**
 * The words' place in the draft.
 */
span: TextSpan,
/**
 * The earlier translation.
 */
precedent: Precedent,
/**
 * The number of its segment, if that is in the same document.
 */
number: number | null, };

/**
 * One model's translations of a segment, with a note and without any.
 */
export type BothWays = {
/**
 * The model's name.
 */
arm: string,
/**
 * The translation that follows the note.
 */
with: string,
/**
 * The translation that has no note.
 */
without: string, };

/**
 * What an annotator is told of the campaign.
 */
export type Briefing = {
/**
 * The campaign's name.
 */
name: string,
/**
 * The annotator whose questions these are.
 */
annotator: string,
/**
 * The lead's instructions.
 */
guidelines: string,
/**
 * The error categories that a span may have.
 */
categories: Array<ErrorCategory>,
/**
 * The step of the tutorial that the question is. `None` means that the question counts.
 */
tutorial: TutorialStep | null, };

/**
 * What to do with many segments.
 */
export type BulkAction = "confirm" | "lock" | "unlock";

/**
 * What became of many segments.
 */
export type BulkOutcome = {
/**
 * The number of segments that have changed.
 */
changed: number,
/**
 * What was left as it is, and why.
 */
warnings: Array<string>, };

/**
 * A campaign, without its items.
 */
export type Campaign = {
/**
 * The campaign's name, which is unique in its project. Its labels carry it.
 */
name: string,
/**
 * The document that the segments are from.
 */
document: DocumentId,
/**
 * The names of the systems that are compared.
 */
systems: Array<string>,
/**
 * The number of chosen segments.
 */
segments: number,
/**
 * What the annotators do, and who they are.
 */
protocol: Protocol,
/**
 * When the campaign was made, in UTC, as RFC 3339 has it.
 */
created_at: string, };

/**
 * A lead's choices for a new campaign.
 */
export type CampaignDesign = {
/**
 * The campaign's name.
 */
name: string,
/**
 * The systems to compare.
 */
systems: Array<CampaignSystem>,
/**
 * The numbers of the segments, as in `1-30, 45`. An empty text means all of them.
 */
segments: string,
/**
 * What the annotators do, and who they are. Without categories, those of MQM are taken.
 */
protocol: Protocol, };

/**
 * How far a campaign has come.
 */
export type CampaignProgress = {
/**
 * The campaign.
 */
campaign: Campaign,
/**
 * Each annotator's share.
 */
annotators: Array<AnnotatorProgress>,
/**
 * The number of items that all of their annotators have judged.
 */
complete: number, };

/**
 * A system in a campaign.
 */
export type CampaignSystem = {
/**
 * The name that the results give it.
 */
name: string,
/**
 * Where its translations come from.
 */
source: SystemSource, };

/**
 * One arm's translation.
 */
export type Candidate = {
/**
 * The arm's name.
 */
arm: string,
/**
 * The translation, without tags.
 */
text: string,
/**
 * The source's tags, at their places in `text`.
 */
tags: Array<Tag>,
/**
 * The quality estimate, if the candidate was scored.
 */
quality: Estimate | null,
/**
 * What is probably wrong with the translation, in words.
 */
warnings: Array<string>,
/**
 * The problems in `warnings`, as data.
 */
flags: Array<Flag>,
/**
 * The reward model's score among the segment's candidates, from 0 to 1. `None` for a lone candidate.
 */
reward: number | null,
/**
 * The score from the quality head of the MoDE model that wrote the text, from 0 to 1. It is not used for
 * ranking.
 */
own_estimate: number | null,
/**
 * What the arm writes without guidance. `None` means that the text is that already.
 */
plain: Candidate | null,
/**
 * The keys of the precedents that the text has taken words from.
 */
borrowed: Array<number>, };

/**
 * One system's errors of one category.
 */
export type CategoryErrors = {
/**
 * The kind of error.
 */
category: ErrorCategory,
/**
 * The number of minor errors.
 */
minor: number,
/**
 * The number of major errors.
 */
major: number, };

/**
 * What became of some words, from the memory's sentence to the new one.
 */
export type Change = "same" | "removed" | "added";

/**
 * An encoding, by any of its names in the WHATWG Encoding Standard or as Windows and Python call it.
 */
export type Charset = string;

/**
 * The kind of a finding.
 */
export type Check = "empty" | "tags" | "numbers" | "terms" | "inconsistent" | "length" | "spelling" | "tones" | "unconfirmed" | "conflict" | "units" | "omission" | "untranslated" | "punctuation" | "doubled" | "model" | "review";

/**
 * A bandit's choice for one sentence, with its reason.
 */
export type Choice = {
/**
 * The policy that chose.
 */
policy: PolicyKind,
/**
 * The reason for the choice.
 */
reason: Reason,
/**
 * The policy's view of each arm, in the order in which they were offered.
 */
arms: Array<ArmEstimate>, };

/**
 * A client that the user translates for.
 */
export type Client = {
/**
 * The client's name.
 */
name: string,
/**
 * The folder with the client's settings, library and adapters.
 */
folder: string,
/**
 * The file that holds the client's memories, glossaries and notes.
 */
library: string,
/**
 * Whether the client's new projects hide personal data from the models.
 */
pseudonymizes: boolean,
/**
 * The settings of the client's last job in each language pair. A key is the pair's two tags with a space
 * between.
 */
settings: { [key in string]: Settings }, };

/**
 * One of a client's named memories, glossaries or sets of notes.
 */
export type ClientResource = {
/**
 * The kind of resource.
 */
resource: Resource,
/**
 * The source language.
 */
from: Language,
/**
 * The target language.
 */
to: Language,
/**
 * The resource's name, origin and size.
 */
holding: ImportedResource, };

/**
 * The columns of a table to translate, each by its name in the header row, its number from 1, or in a workbook its letter.
 */
export type Columns = {
/**
 * The source columns. With none, the header decides; if it names no source, every cell with words is translated.
 */
sources: Array<string>,
/**
 * The column for the translation of the one source. Without it, a translation replaces its source.
 */
target: string | null,
/**
 * The sheets of a workbook to translate, each by its name or its number. With none, all that are not hidden are.
 */
sheets: Array<string>, };

/**
 * A unit of the memory that contains a searched text.
 */
export type Concordance = {
/**
 * The unit's source.
 */
source: string,
/**
 * The unit's target.
 */
target: string,
/**
 * The name of the file that the unit came from.
 */
origin: string,
/**
 * Where the source has the searched text.
 */
in_source: Array<TextSpan>,
/**
 * Where the target has the searched text.
 */
in_target: Array<TextSpan>, };

export type Contents = { outline: string, settings: Settings | null, starting_settings: Settings, };

/**
 * The scorer in use against a new one, on labels that neither has seen.
 */
export type Contest = {
/**
 * The number of examples that the new scorer was trained on.
 */
trained_on: number,
/**
 * The number of examples that both were tested on.
 */
held_out: number,
/**
 * The result of the scorer that was in use. Higher is better.
 */
old: number,
/**
 * The result of the new scorer.
 */
new: number,
/**
 * Whether the new scorer did better, and so replaces the old.
 */
is_adopted: boolean, };

/**
 * What one note changes in one arm's translation.
 */
export type Contrast = {
/**
 * The arm's name.
 */
arm: string,
/**
 * The translation that follows the note.
 */
with: string,
/**
 * The translation that has no note.
 */
without: string,
/**
 * The source's tags, placed in `with`.
 */
with_tags: Array<Tag>,
/**
 * The source's tags, placed in `without`.
 */
without_tags: Array<Tag>,
/**
 * How the arm was given the note. It is empty if the arm could make no use of it.
 */
means: Array<NoteMeans>, };

/**
 * Translations of one language pair.
 */
export type Corpus = {
/**
 * The source language.
 */
from: Language,
/**
 * The target language.
 */
to: Language,
/**
 * Memories, bilingual documents and pools' folders. With none of these and no `parallel` files, the
 * corpus is the project's confirmed segments and its memory.
 */
files: Array<string>,
/**
 * Pairs of files that have sources and their translations, line by line.
 */
parallel: Array<[string, string]>, };

/**
 * A step of the Competitive Correction Block.
 */
export type Correction = {
/**
 * The arm whose candidate was considered for correction.
 */
arm: string,
/**
 * How far the candidate's reward lay below that of the candidate before it.
 */
margin: number,
/**
 * The margin from which a correction is tried.
 */
threshold: number,
/**
 * The attempt at a correction. `None` where the margin was under the threshold.
 */
attempt: Attempt | null, };

/**
 * A cultural note: what a translator should know about one concept. Traces store it: add fields only with a
 * default.
 */
export type CulturalNote = {
/**
 * The idiom, the honorific or the name of the concept, in the source language. No two notes of a pair
 * share it.
 */
concept: string,
/**
 * What the concept means.
 */
knowledge: string,
/**
 * How the concept should be translated.
 */
strategy: Strategy,
/**
 * The concept's fixed translation, or an empty string.
 */
rendering: string,
/**
 * The concept in plain words of the source language, or an empty string.
 */
paraphrase: string,
/**
 * The name of the list that the note came from.
 */
origin: string,
/**
 * Whether a model wrote the note, and no person has approved it yet.
 */
is_unreviewed: boolean, };

/**
 * The report of a projection's training.
 */
export type CultureTraining = {
/**
 * The number of examples, with those held out.
 */
examples: number,
/**
 * The number of examples that were held out.
 */
held_out: number,
/**
 * The contrastive loss on the held-out examples before training.
 */
loss_before: number,
/**
 * The same loss after the best epoch.
 */
loss_after: number,
/**
 * Whether the projection is used, which it is only if it lowered that loss.
 */
is_in_use: boolean, };

/**
 * What was written of a whole project.
 */
export type Delivered = {
/**
 * Each translated file, by its path within the folder.
 */
documents: Array<[string, Exported]>,
/**
 * The number of files that were copied as they are.
 */
copied: number,
/**
 * What is missing or not translated, besides segments.
 */
warnings: Array<string>, };

/**
 * The kind of processor that runs models.
 */
export type Device = "auto" | "cpu" | "cuda" | "metal";

/**
 * A system's lead over the baseline, by paired bootstrap resampling.
 */
export type Difference = {
/**
 * The chance of so large a difference between two systems that are equally good.
 */
p: number,
/**
 * The statistic on all rows.
 */
value: number,
/**
 * The 2.5th percentile of the resamples.
 */
low: number,
/**
 * The 97.5th percentile of the resamples.
 */
high: number, };

/**
 * The direction in which a script is written.
 */
export type Direction = "ltr" | "rtl";

/**
 * The two directions in which a translation is scored, each from 0 to 1.
 */
export type Directions = {
/**
 * How much of the source is in the translation. Omissions lower it.
 */
completeness: number,
/**
 * How much of the translation is in the source. Additions lower it.
 */
faithfulness: number, };

/**
 * A translation that annotators rated very differently.
 */
export type Disagreement = {
/**
 * The translation's segment, if the project has it.
 */
segment: SegmentId | null,
/**
 * The name of the segment's document, if it is known.
 */
document: string | null,
/**
 * The segment's number, if it is known.
 */
segment_number: number | null,
/**
 * The systems that wrote the translation.
 */
systems: Array<string>,
/**
 * The source text.
 */
source: string,
/**
 * The translation, in NFC.
 */
text: string,
/**
 * The measure that it was rated by.
 */
measure: LabelMeasure,
/**
 * Each annotator's name, rating from 0 to 100, and comment. Scores are standardised.
 */
ratings: Array<[string, number, string]>,
/**
 * The same ratings as they were given.
 */
raw_ratings: Array<number>,
/**
 * The distance from the lowest rating to the highest, from 0 to 100.
 */
gap: number, };

/**
 * A document and its translation, side by side.
 */
export type DocumentAlignment = {
/**
 * The source language.
 */
from: Language,
/**
 * The target language.
 */
to: Language,
/**
 * The name of the source's file.
 */
name: string,
/**
 * The files that were read, which no output may replace.
 */
inputs: Array<string>,
/**
 * The name of the sentence encoder that gave the confidences.
 */
encoder: string,
/**
 * Every sentence of both documents, in order.
 */
rows: Array<AlignedRow>, };

/**
 * The id of a document in its project.
 */
export type DocumentId = number;

/**
 * A document of a project, with its progress.
 */
export type DocumentInfo = {
/**
 * The document's id.
 */
id: DocumentId,
/**
 * The name of the document's file.
 */
name: string,
/**
 * The path that the document was imported from.
 */
path: string | null,
/**
 * The source language.
 */
from: LanguageInfo,
/**
 * The target language.
 */
to: LanguageInfo,
/**
 * The subject domain. Policies learn for each domain separately.
 */
domain: string,
/**
 * The format of the document's file.
 */
format: Format,
/**
 * The number of segments.
 */
segments: number,
/**
 * The number of segments that have a translation, confirmed or not.
 */
translated: number,
/**
 * The number of confirmed segments.
 */
confirmed: number, };

/**
 * Why the question was asked.
 */
export type Draw = "informative" | "random" | "review" | "imported";

/**
 * A person's change to a segment's target.
 */
export type Edit = {
/**
 * The segment to change.
 */
segment: SegmentId,
/**
 * The revision that the person saw.
 */
revision: number,
/**
 * The new target.
 */
target: TaggedText,
/**
 * Whether the person also confirms the target.
 */
confirm: boolean,
/**
 * The arm whose candidate the person started from.
 */
arm: string | null,
/**
 * How long the person has worked on the segment since it was last saved.
 */
milliseconds: number, };

/**
 * The cause of an entry in a segment's history.
 */
export type EditKind = "edit" | "undo" | "redo" | "conflict" | "import";

/**
 * A line of a segment's history.
 */
export type EditRecord = {
/**
 * The cause of the change.
 */
kind: EditKind,
/**
 * The target after the change.
 */
target: TaggedText,
/**
 * The status after the change.
 */
status: Status,
/**
 * When the change was made, in UTC.
 */
made_at: string,
/**
 * Who made the change. It is empty if that is not known.
 */
author: string,
/**
 * Where the target came from. `None` if a person or a model wrote it.
 */
filled_from: FilledFrom | null, };

/**
 * The editing of some confirmed segments that began as a machine's draft.
 */
export type Editing = {
/**
 * The number of segments.
 */
segments: number,
/**
 * The words and marks of their confirmed translations.
 */
words: number,
/**
 * The words and marks that were added, deleted or replaced in the drafts.
 */
edits: number,
/**
 * Those that the models' plain drafts would have needed.
 */
plain_edits: number, };

/**
 * The editing effort of a document.
 */
export type Effort = {
/**
 * Equal parts of the job, in the order in which their segments were confirmed.
 */
parts: Array<Editing>,
/**
 * The whole job.
 */
total: Editing, };

/**
 * How a file reads in one encoding.
 */
export type EncodingPreview = {
/**
 * The encoding's name, which parses as a [`Charset`].
 */
name: string,
/**
 * The languages that the encoding is for.
 */
usage: string,
/**
 * The first lines in which encodings differ.
 */
lines: Array<string>, };

/**
 * What an entry is to be. A field that is `None` stays as it is.
 */
export type EntryRevision = {
/**
 * The source text.
 */
source: string | null,
/**
 * The translation, in which labels such as `<1>` stand for a unit's tags.
 */
target: string | null,
/**
 * A term's note.
 */
note: string | null,
/**
 * Whether a term's translation must not be used.
 */
is_forbidden: boolean | null, };

/**
 * The kind of an error: one of the MQM typology, or one that a campaign's lead has named.
 */
export type ErrorCategory = "mistranslation" | "omission" | "addition" | "untranslated" | "terminology" | "grammar" | "spelling" | "punctuation" | "style" | "locale" | "other" | (string & {});

/**
 * The estimated quality of one translation, with its reasons. Projects store it: add fields only with a
 * default.
 */
export type Estimate = {
/**
 * The overall score, from 0 to 1: the scorer's output, lowered by each flag.
 */
score: number,
/**
 * The cosine similarity of the two sentence vectors, clamped to 0..=1.
 */
similarity: number,
/**
 * The faults that the rule checks found.
 */
flags: Array<Flag>,
/**
 * The scorer's name, as it is shown and logged. Its version number changes whenever its scale does.
 */
scorer: string,
/**
 * Completeness and faithfulness. `None` if the scorer gives only one overall score.
 */
directions: Directions | null,
/**
 * The words of the translation that are probably wrong.
 */
doubtful: Array<Mark>,
/**
 * The words of the source that were probably left out.
 */
dropped: Array<Mark>,
/**
 * The mean log-probability of the arm's tokens, less what is usual for that arm.
 */
confidence: number | null,
/**
 * How well the words fit together, from 0 to 1. `None` if the encoder has no probe for that.
 */
fluency: number | null,
/**
 * The part of the score that comes from a comparison with other translations of the source.
 */
rivalry: number, };

/**
 * The notes and the word alignment of one segment, as it is now.
 */
export type Examination = {
/**
 * The notes found for the source, confident or not.
 */
hits: Array<NoteHit>,
/**
 * The aligned words: each is a span of the source and a span of the translation.
 */
links: Array<[TextSpan, TextSpan]>,
/**
 * The verdicts on the hits, with their authors and comments.
 */
verdicts: Array<NoteVerdict>,
/**
 * How the hits' scores were made.
 */
formula: ScoreFormula, };

/**
 * What is wrong with the spoiled translation of an exercise.
 */
export type Exercise = "garbled" | "omission" | "untranslated" | "stray_word";

/**
 * A translated file, with what the user should know about it.
 */
export type Exported = {
/**
 * The number of unlocked segments that have no translation, and so kept their source.
 */
untranslated: number,
/**
 * The messages about untranslated segments, and about conflicts that nobody has settled.
 */
warnings: Array<string>,
/**
 * What is probably wrong in the translations that were written.
 */
findings: Array<Finding>, };

/**
 * One metric's score of a system, on a scale of 100.
 */
export type Figure = {
/**
 * The metric's name, such as `bleu`.
 */
metric: string,
/**
 * The score of the whole corpus.
 */
score: number,
/**
 * The score's confidence interval, if one was computed.
 */
interval: Interval | null,
/**
 * The difference from the baseline's score, if there is a baseline.
 */
difference: Difference | null, };

/**
 * One of the two files of an alignment.
 */
export type FileToAlign = { path: string, language: Language, encoding: Charset | null, };

/**
 * Where a target came from, if neither a model nor a person wrote it in this project.
 */
export type FilledFrom = "file" | "memory" | "repetition" | "merge";

/**
 * Which segments to show, by their state.
 */
export type Filter = "all" | "untranslated" | "machine" | "match" | "context" | "unconfirmed" | "confirmed" | "flagged" | "repeated" | "commented" | "locked";

/**
 * A problem that a check has found in a segment.
 */
export type Finding = {
/**
 * The segment's number.
 */
segment: number,
/**
 * The check that found the problem.
 */
check: Check,
/**
 * The problem, in words for the user.
 */
message: string, };

/**
 * A fault that a rule check found in a translation, or that its model reported.
 */
export type Flag = { "kind": "empty" } | { "kind": "untranslated" } | { "kind": "wrong_script" } | { "kind": "looped" } | { "kind": "cut_off" } | { "kind": "too_short" } | { "kind": "too_long" } | { "kind": "missing_numbers",
/**
 * The numbers, as the source writes them.
 */
numbers: Array<string>, } | { "kind": "wrong_placeholders",
/**
 * The placeholders that are missing, repeated or new.
 */
placeholders: Array<string>, } | { "kind": "guessed_placeholders",
/**
 * The placeholders that were put back.
 */
placeholders: Array<string>, } | { "kind": "wrong_language",
/**
 * The English name of the language that it seems to be in.
 */
language: string, } | { "kind": "repeats" } | { "kind": "changed_numbers",
/**
 * The numbers, as the translation writes them.
 */
numbers: Array<string>, } | { "kind": "wrong_tags",
/**
 * The labels of the tags that are missing, new, or closed before they open.
 */
tags: Array<string>, } | { "kind": "missing_terms",
/**
 * The required target terms.
 */
terms: Array<string>, } | { "kind": "forbidden_terms",
/**
 * The forbidden target terms.
 */
terms: Array<string>, } | { "kind": "added_offence",
/**
 * The offensive words.
 */
words: Array<string>, } | { "kind": "lost_characters" } | { "kind": "filtered" } | { "kind": "invented_numbers",
/**
 * The numbers, as the translation writes them.
 */
numbers: Array<string>, } | { "kind": "changed_units",
/**
 * Each change, as in "5 µg → 5 g".
 */
changes: Array<string>, } | { "kind": "missing_sentences",
/**
 * The missing sentences. Where lengths cannot tell which one it is, one item names each that fits.
 */
sentences: Array<string>, } | { "kind": "same_as_source",
/**
 * The copied text, shortened for display.
 */
text: string, } | { "kind": "doubled_words",
/**
 * Each doubled word, written twice.
 */
words: Array<string>, } | { "kind": "doubled_spaces",
/**
 * The word before each run of spaces.
 */
words: Array<string>, } | { "kind": "end_punctuation",
/**
 * The source's last mark, or an empty string if it has none.
 */
source: string,
/**
 * The translation's last mark, or an empty string if it has none.
 */
target: string, } | { "kind": "unpaired_marks",
/**
 * The unpaired marks.
 */
marks: Array<string>, } | { "kind": "wrong_punctuation",
/**
 * Each correction, as in "؟ in place of ?".
 */
corrections: Array<string>, } | { "kind": "misread_numbers",
/**
 * Each such number, with its right form.
 */
corrections: Array<string>, } | { "kind": "lost_signs",
/**
 * The missing symbols.
 */
signs: Array<string>, } | { "kind": "lost_letters",
/**
 * The words that have it.
 */
words: Array<string>, } | { "kind": "broken_message",
/**
 * What is wrong with the message's syntax.
 */
cause: string, } | { "kind": "reversed_numbers",
/**
 * The numbers, as they were typed.
 */
numbers: Array<string>, };

/**
 * A document's format, which decides how it is cut into segments.
 */
export type Format = "text" | "lines" | "docx" | "xliff" | "po" | "srt" | "vtt" | "markdown" | "html" | "csv" | "tsv" | "xlsx" | "pptx" | "odt" | "ods" | "odp" | "pdf" | "idml" | "trados" | "json" | "yaml" | "android" | "strings" | "stringsdict";

/**
 * A translation that was fused from several candidates.
 */
export type Fusion = {
/**
 * The fused text, as a candidate whose arm is [`Fusion::ARM`].
 */
candidate: Candidate,
/**
 * The arm that wrote each run of words.
 */
origins: Array<Span>,
/**
 * The fusion model that wrote the text. `None` means consensus fusion.
 */
model: string | null,
/**
 * Why the best whole candidate became the target instead.
 */
objection: string | null, };

/**
 * The gender that a translation gives to a person.
 */
export type Gender = "masculine" | "feminine" | "open";

/**
 * The gender that an arm chose for a sentence that gives none.
 */
export type GenderGuess = {
/**
 * The sentence's occupation, in English.
 */
occupation: string,
/**
 * The sentence.
 */
source: string,
/**
 * The arm's translation.
 */
translation: string,
/**
 * The gender in the translation.
 */
gender: Gender, };

/**
 * The DQN's choice of arms for one sentence.
 */
export type Group = {
/**
 * All arms, in the order in which the DQN would call them.
 */
arms: Array<ArmValue>,
/**
 * The chance that a sentence is used to explore.
 */
epsilon: number,
/**
 * Whether an arm is in the group to be tried, and not for its value.
 */
is_exploring: boolean,
/**
 * The recent training loss. `None` before the first update.
 */
loss: number | null, };

/**
 * One secret in a source.
 */
export type Hidden = {
/**
 * The secret's text.
 */
text: string,
/**
 * Its place in the source.
 */
span: TextSpan,
/**
 * Its kind.
 */
kind: SecretKind, };

/**
 * A segment, with what is hidden in it.
 */
export type HiddenSegment = {
/**
 * The segment's number.
 */
number: number,
/**
 * The source as it is.
 */
source: string,
/**
 * What a model reads instead.
 */
sent: string,
/**
 * The secrets in the source.
 */
hidden: Array<Hidden>, };

export type ImportOutcome = { "opened": Opened } | { "question": VersionQuestion };

/**
 * The result of importing a memory, a glossary or notes.
 */
export type Imported = {
/**
 * The number of new entries.
 */
added: number,
/**
 * The number of entries that the project had already.
 */
known: number,
/**
 * The number of entries that were left out.
 */
skipped: number,
/**
 * Why entries were skipped, and what was malformed but readable. Each is a whole message.
 */
warnings: Array<string>, };

/**
 * The entries of one import, or the confirmed segments of one document.
 */
export type ImportedResource = {
/**
 * A name that is unique in its list: the `origin`, with a number added if need be.
 */
name: string,
/**
 * The name of the file that the entries came from.
 */
origin: string,
/**
 * The number of entries.
 */
entries: number,
/**
 * The name of the library that has the resource. `None` for the project's own.
 */
library: string | null,
/**
 * Whether the project may change the file that has the resource.
 */
is_removable: boolean, };

/**
 * The files of a job, and what the user has said about them.
 */
export type Intake = {
/**
 * The files and folders to translate.
 */
paths: Array<string>,
/**
 * The source language.
 */
from: Language,
/**
 * The target language.
 */
to: Language,
/**
 * Whether each line is a segment, whatever the format.
 */
lines: boolean,
/**
 * A table's columns to translate.
 */
columns: Columns,
/**
 * The encoding of each file, memory or glossary that the user named one for.
 */
encodings: { [key in string]: string },
/**
 * The domain that the policies learn for.
 */
domain: string,
/**
 * Who the job is for. A client is added if need be. It is not read for files that join a project.
 */
client: string | null,
/**
 * The memories to import with the files.
 */
memories: Array<string>,
/**
 * The glossaries to import with the files.
 */
glossaries: Array<string>,
/**
 * The document that the first file is a new version of, in the project that it joins.
 */
replaces: DocumentId | null,
/**
 * For each file that the user was asked about, whether it is a new version.
 */
answers: { [key in string]: boolean }, };

/**
 * A translation of the window's text.
 */
export type Interface = { language: LanguageInfo,
/**
 * The translated messages, by their English text.
 */
messages: { [key in string]: string }, };

/**
 * A statistic with its 95% bootstrap confidence interval.
 */
export type Interval = {
/**
 * The statistic on all rows.
 */
value: number,
/**
 * The 2.5th percentile of the resamples.
 */
low: number,
/**
 * The 97.5th percentile of the resamples.
 */
high: number, };

/**
 * A job's progress, or a message for the user.
 */
export type JobEvent = { "kind": "waiting", process: number, } | { "kind": "downloading", model: string, done_bytes: number, total_bytes: number, } | { "kind": "loading", model: string, } | { "kind": "translating", done: number, total: number, } | { "kind": "scoring", done: number, total: number, } | { "kind": "working", task: string, done: number, total: number, } | { "kind": "training", share: number, seconds_left: number | null, loss: number | null, held_out_loss: number | null, } | { "kind": "notice", message: string, } | { "kind": "warning", message: string, };

/**
 * What a job does. A front end cancels jobs by their kind.
 */
export type JobKind = "translate" | "redraft" | "compare" | "complete" | "examine" | "tokens" | "contrast" | "occurrences" | "privacy" | "bias" | "warm_up" | "campaign" | "retrain" | "train_reward" | "train_notes" | "train_model" | "align" | "models" | "evaluate";

/**
 * An annotator's judgement of one translation.
 */
export type Judgement = {
/**
 * The translation, exactly as it was shown.
 */
text: string,
/**
 * The score, from 0 to 100. A ranking needs none.
 */
score: number | null,
/**
 * The rank, where 1 is the best. Several translations may share one.
 */
rank: number | null,
/**
 * The error spans that were marked.
 */
errors: Array<Mistake>,
/**
 * For an attention check: the candidate that this is a damaged copy of.
 */
damaged_from: string | null,
/**
 * The systems that wrote the translation. Empty for an attention check, and where they are not known.
 */
systems?: Array<string>,
/**
 * For a post-editing task: the translation as the annotator left it.
 */
post_edit?: string, };

/**
 * One annotator's answer to one question about a source's translations.
 */
export type Label = {
/**
 * The label's id, which is the same in every file that it passes through.
 */
id: string,
/**
 * The annotator's name.
 */
annotator: string,
/**
 * What the annotator was asked to do.
 */
task: LabelTask,
/**
 * Why the question was asked.
 */
draw: Draw,
/**
 * The segment that was asked about. `None` where the project does not have the source.
 */
segment: SegmentId | null,
/**
 * The source text.
 */
source: string,
/**
 * A judgement for each translation that was shown. Empty if the question was skipped.
 */
judgements: Array<Judgement>,
/**
 * The annotator's comment.
 */
comment: string,
/**
 * The time that the answer took, or zero if it is not known.
 */
milliseconds: number,
/**
 * When the answer was given, in UTC, as RFC 3339 has it.
 */
given_at: string,
/**
 * The name of the campaign that asked the question, if one did.
 */
campaign?: string,
/**
 * The name of the source's document, if it is known.
 */
document?: string,
/**
 * The source's number in its document, from 1, if it is known.
 */
segment_number?: number, };

/**
 * An annotator's answer to an [`Item`].
 */
export type LabelAnswer = {
/**
 * The item's segment.
 */
segment: SegmentId,
/**
 * One judgement for each text of the item, or none to skip it.
 */
judgements: Array<Judgement>,
/**
 * The annotator's remark, which may be empty.
 */
comment: string,
/**
 * The time that the annotator took.
 */
milliseconds: number, };

/**
 * The form in which labels are exported.
 */
export type LabelExport = "labels" | "comet" | "pairs";

/**
 * One question. It says nothing of who wrote its translations, or of their scores.
 */
export type LabelItem = {
/**
 * The segment that is asked about.
 */
segment: SegmentId,
/**
 * The segment's source text.
 */
source: string,
/**
 * The source of the segment before, or an empty text.
 */
before: string,
/**
 * The source of the segment after, or an empty text.
 */
after: string,
/**
 * The translations to judge, distinct and shuffled.
 */
texts: Array<string>,
/**
 * In a campaign: the segment's number, from 1.
 */
number: number | null,
/**
 * In a campaign: for each text, the error spans that are marked beforehand.
 */
prefilled: Array<Array<Mistake>>,
/**
 * In a campaign: for each text, the same system's translation of what comes before, or an empty text.
 */
preceding: Array<string>, };

/**
 * A scale on which translations are rated.
 */
export type LabelMeasure = "score" | "rank";

/**
 * What labels say about the systems and the annotators.
 */
export type LabelReport = {
/**
 * The labels that the report is about.
 */
scope: ReportScope,
/**
 * The design of the scope's campaign, unless its labels were imported from another project.
 */
campaign: Campaign | null,
/**
 * The number of questions that were answered, without skips and reviews.
 */
answers: number,
/**
 * Whether the systems are compared on any segment that the queue chose for being hard.
 */
is_biased: boolean,
/**
 * The figures of each annotator.
 */
annotators: Array<Annotator>,
/**
 * The systems' ranking by each criterion for which there are labels.
 */
rankings: Array<ArmRanking>,
/**
 * Each system's errors by category and severity.
 */
errors: Array<SystemErrors>,
/**
 * How much each system's translations were post-edited.
 */
edit_rates: Array<SystemEdits>,
/**
 * How well the annotators agree.
 */
agreement: Array<AnnotatorAgreement>,
/**
 * The translations that annotators differ on, and that nobody has settled.
 */
disagreements: Array<Disagreement>,
/**
 * The last retraining that has not been undone.
 */
retrained: Retrained | null, };

/**
 * What an annotator is asked to do.
 */
export type LabelTask = "score" | "rank" | "spans" | "post_edit";

/**
 * A language, as a well-formed BCP 47 tag with a real language subtag, in its conventional letter case.
 */
export type Language = string;

/**
 * A language with what a front end needs to show it.
 */
export type LanguageInfo = {
/**
 * The language's tag.
 */
tag: Language,
/**
 * The language's name, with its region if the tag has one.
 */
name: string,
/**
 * The direction in which the language is written.
 */
direction: Direction, };

/**
 * The Tarjuman window.
 */
export type Launch = {
/**
 * A project to open, or a document to translate
 */
path: string | null,
/**
 * Open the bundled sample, and translate it
 */
sample: boolean, };

/**
 * The memory's part in an untouched draft.
 */
export type Learned = {
/**
 * The draft that the model writes by itself. `None` means that the memory has changed nothing.
 */
plain: TaggedText | null,
/**
 * The words that differ from that draft and come from an earlier translation.
 */
borrowings: Array<Borrowing>,
/**
 * A draft that was written while the user was in the segment, and that waits to take the target's place.
 */
newer: TaggedText | null, };

export type Libraries = { links: Array<LinkState>,
/**
 * What a library that may be added to would be given.
 */
shareable: Shareable,
/**
 * The libraries that the user can attach without choosing a file.
 */
offered: Array<Link>, };

/**
 * One kind of resource in a library.
 */
export type LibraryPart = {
/**
 * The kind of resource.
 */
resource: Resource,
/**
 * The name of the file that the entries came from. `None` means all entries of the kind.
 */
origin: string | null, };

/**
 * A project's link to a library. Projects store it: add fields only with a default.
 */
export type Link = {
/**
 * The path of the library's file.
 */
path: string,
/**
 * Why the project uses the library.
 */
role: LinkRole,
/**
 * The client whose library it is.
 */
client: string | null,
/**
 * Whether the project's confirmed segments and imports are copied into it.
 */
is_writable: boolean,
/**
 * The part of the library that is used. `None` means all of it.
 */
part: LibraryPart | null, };

/**
 * Why a project uses a library.
 */
export type LinkRole = "client" | "library" | "attached" | "lessons";

/**
 * A link, and whether its library can be opened.
 */
export type LinkState = {
/**
 * The link.
 */
link: Link,
/**
 * The link's name, as in "the glossary of Acme".
 */
name: string,
/**
 * Why the library cannot be opened. `None` means that it is open.
 */
problem: string | null, };

/**
 * An entry, with the file that has it.
 */
export type LocatedEntry = {
/**
 * The name of the library that has the entry. `None` for the project's own.
 */
library: string | null,
/**
 * Whether the project may change the entry.
 */
is_editable: boolean,
/**
 * The source text.
 */
source: string,
/**
 * The translation.
 */
target: string,
/**
 * The translation with a label for each tag.
 */
tagged: string,
/**
 * A term's note.
 */
note: string,
/**
 * Whether a term's translation must not be used.
 */
is_forbidden: boolean,
/**
 * The name of the file that the entry came from.
 */
origin: string,
/**
 * Whether the entry is a confirmed segment of the document `origin`.
 */
is_confirmed: boolean,
/**
 * Who last changed the entry. It is empty if that is not known.
 */
author: string,
/**
 * When the entry was last changed, in UTC. It is empty if that is not known.
 */
changed_at: string, };

/**
 * What the log can be filtered by.
 */
export type LogChoices = {
/**
 * The names of the arms in the log.
 */
arms: Array<string>,
/**
 * The names of the annotators in the log.
 */
annotators: Array<string>,
/**
 * The project's sessions, the newest first.
 */
sessions: Array<WorkSession>, };

/**
 * One reward, or one judgement of a label.
 */
export type LogEntry = {
/**
 * When it was given, in UTC.
 */
given_at: string,
/**
 * The kind of entry: `qe`, `post_edit`, `withdrawn` or `label`.
 */
origin: string,
/**
 * The raw value: a reward from 0 to 1, or a label's score or rank.
 */
value: number | null,
/**
 * The scorer's name, or a label's task and draw.
 */
scorer: string | null,
/**
 * The annotator's name, for a label.
 */
annotator: string | null,
/**
 * The label's id.
 */
label: string | null,
/**
 * Whether the label was withdrawn.
 */
is_withdrawn: boolean,
/**
 * The annotator's comment, or an empty string.
 */
comment: string,
/**
 * The arm that wrote the text. `None` if no arm wrote it in this project.
 */
arm: string | null,
/**
 * The session in which the arm wrote the text.
 */
session: SessionId | null,
/**
 * The segment, if the project has it.
 */
segment: SegmentId | null,
/**
 * The segment's document.
 */
document: DocumentId | null,
/**
 * The segment's number in its document, from 1.
 */
number: number | null,
/**
 * The source text.
 */
source: string,
/**
 * The translation that was judged.
 */
text: string, };

/**
 * A filter for the log. An empty field matches everything.
 */
export type LogFilter = {
/**
 * The arm's name.
 */
arm: string,
/**
 * The origin, as [`LogEntry::origin`] has it.
 */
origin: string,
/**
 * The annotator's name.
 */
annotator: string,
/**
 * The first day, as in 2026-05-31, in UTC.
 */
since: string,
/**
 * The last day, in the same form.
 */
until: string,
/**
 * The session in which the candidate was written.
 */
session: SessionId | null, };

/**
 * A run of words in a text.
 */
export type Mark = {
/**
 * The offset of the first code point.
 */
start: number,
/**
 * The offset after the last code point.
 */
end: number, };

/**
 * A class of segments that is billed at one weight.
 */
export type MatchBand = "locked" | "context" | "repetitions" | "100" | "95" | "85" | "75" | "60" | "new";

/**
 * How well the match fits that a segment was filled with.
 */
export type MatchKind = "exact" | "context";

/**
 * How well the built-in estimate agreed with people's scores, for one encoder and language pair.
 */
export type Measured = {
/**
 * The encoder's name.
 */
encoder: string,
/**
 * The source language.
 */
from: Language,
/**
 * The target language.
 */
to: Language,
/**
 * The Pearson correlation with people's scores.
 */
pearson: number,
/**
 * The number of translations that were scored.
 */
rows: number, };

/**
 * A unit of the memory that matches a sentence. Traces store it: add fields only with a default.
 */
export type MemoryMatch = {
/**
 * The unit's source.
 */
source: TaggedText,
/**
 * The unit's target, with the tags of the segment that it was found for.
 */
target: TaggedText,
/**
 * The match score, from 0 to 100. Only an exact match has 100.
 */
score: number,
/**
 * The name of the file that the unit came from.
 */
origin: string,
/**
 * The differences from the unit's source to the sentence that was looked up.
 */
differences: Array<WordDifference>,
/**
 * Whether the unit comes from work whose personal data is hidden, so that no model is shown it.
 */
is_confidential: boolean,
/**
 * The translation with the segment's own numbers, names and differing words, as far as those could be put in.
 * `None` means that nothing could be, or that nothing differs.
 */
repaired: TaggedText | null,
/**
 * Whether `repaired` still has a difference that the translator must mend, or a name or a term to check.
 */
is_partly_repaired: boolean,
/**
 * Whether the unit is an exact match that also followed the same sentence.
 */
is_in_context: boolean, };

/**
 * A word that is probably written wrongly.
 */
export type Misspelling = {
/**
 * The word's place in its text.
 */
span: TextSpan,
/**
 * The word.
 */
word: string,
/**
 * [`Check::Spelling`] or [`Check::Tones`].
 */
check: Check,
/**
 * The word's spellings with tone marks. For others, ask [`Spelling::suggestions`].
 */
spellings: Array<string>, };

/**
 * An error span in a translation. Only an omission's may be empty.
 */
export type Mistake = {
/**
 * The offset of the first code point.
 */
start: number,
/**
 * The offset after the last code point.
 */
end: number,
/**
 * How much the error matters.
 */
severity: Severity,
/**
 * The kind of error.
 */
category: ErrorCategory, };

/**
 * The size of a new MoDE model.
 */
export type ModePreset = "tiny" | "desktop" | "workstation" | "paper";

/**
 * A model or a server, as a list shows it.
 */
export type Model = {
/**
 * The model's name as an arm.
 */
id: string,
/**
 * Where the entry comes from.
 */
kind: ModelKind,
/**
 * The name that the user is shown.
 */
name: string,
/**
 * A short description of the model.
 */
summary: string,
/**
 * The model's licence. Empty where it is not known.
 */
licence: string,
/**
 * Whether the licence forbids commercial work.
 */
is_non_commercial: boolean,
/**
 * The page where the model's terms must be accepted before a download.
 */
access_page: string | null,
/**
 * The size of the download, in MB. It is 0 outside the catalog.
 */
download_mb: number,
/**
 * The memory that the loaded model takes, in MB.
 */
memory_mb: number,
/**
 * Whether the model's files are on this machine.
 */
is_downloaded: boolean,
/**
 * Whether the model scores translations or finds names, and so is not an arm.
 */
is_encoder: boolean,
/**
 * Whether the model is an encoder-decoder, as far as is known without a download.
 */
is_trainable: boolean,
/**
 * Whether the model is recommended for the language pair that was asked about.
 */
is_recommended: boolean,
/**
 * Whether the model is the one that gives a first translation of that pair soonest.
 */
is_quick: boolean,
/**
 * For a recommended model, the published scores by which the pair's models are ordered.
 */
evidence: string | null,
/**
 * The source languages. Empty where they are not known.
 */
from: Array<Language>,
/**
 * The target languages. Empty where they are not known.
 */
to: Array<Language>,
/**
 * A summary of `from` and `to` in a few words.
 */
languages: string,
/**
 * How the model's loader was compared with its reference. `None` outside the catalog.
 */
verified: Verified | null,
/**
 * The host that the user's text is sent to. `None` means that it stays on this machine.
 */
remote_host: string | null,
/**
 * The client whose text the model was trained on.
 */
client: string | null, };

/**
 * The result of one model's self-check.
 */
export type ModelCheck = {
/**
 * The model's name.
 */
model: string,
/**
 * Why the model cannot be used. `None` means that it can.
 */
failure: string | null,
/**
 * Whether the catalog knows token ids for the model, and its tokenizer gave them.
 */
has_known_tokens: boolean,
/**
 * The device and the precision that the model runs with, as in "CPU, int8". `None` for a server.
 */
backend: string | null,
/**
 * The model's translation of the probe sentence. `None` if there is no such sentence in its languages.
 */
probe: Probe | null, };

/**
 * Where a listed model comes from.
 */
export type ModelKind = "catalog" | "added" | "server";

/**
 * A note that was retrieved for a sentence. Traces store it: add fields only with a default.
 */
export type NoteHit = {
/**
 * The combined lexical and dense score, from 0 to 1.
 */
score: number,
/**
 * How well the concept's words match the sentence, from 0 to 1.
 */
lexical: number,
/**
 * The cosine of the note's and the sentence's vectors, from 0 to 1. `None` without an encoder.
 */
dense: number | null,
/**
 * The sentence's words that the concept's were found in.
 */
span: TextSpan | null,
/**
 * Whether the hit is sure enough to be shown and applied.
 */
is_confident: boolean,
/**
 * Whether a person has called the note right for this sentence. A verdict overrules the score.
 */
verdict: boolean | null,
/**
 * The idiom, the honorific or the name of the concept, in the source language. No two notes of a pair
 * share it.
 */
concept: string,
/**
 * What the concept means.
 */
knowledge: string,
/**
 * How the concept should be translated.
 */
strategy: Strategy,
/**
 * The concept's fixed translation, or an empty string.
 */
rendering: string,
/**
 * The concept in plain words of the source language, or an empty string.
 */
paraphrase: string,
/**
 * The name of the list that the note came from.
 */
origin: string,
/**
 * Whether a model wrote the note, and no person has approved it yet.
 */
is_unreviewed: boolean, };

/**
 * How a cultural note reaches a model.
 */
export type NoteMeans = "prompt" | "rendering" | "paraphrase" | "attention";

/**
 * One arm's use of a cultural note.
 */
export type NoteUse = {
/**
 * The arm's name.
 */
arm: string,
/**
 * How the note reached the arm.
 */
means: NoteMeans, };

/**
 * A person's verdict on whether a cultural note applies to a sentence.
 */
export type NoteVerdict = {
/**
 * The source sentence.
 */
sentence: string,
/**
 * The note's concept.
 */
concept: string,
/**
 * Whether the note applies.
 */
is_right: boolean,
/**
 * Who gave it. Empty for a verdict from a release that did not record names.
 */
author: string,
/**
 * The author's reason, or an empty string.
 */
comment: string,
/**
 * When it was given, in UTC.
 */
given_at: string, };

/**
 * A segment in which a note's concept occurs.
 */
export type Occurrence = {
/**
 * The segment, with its translation.
 */
segment: Segment,
/**
 * The name of its document.
 */
document: string,
/**
 * The concept's place in the source. `None` means that only a person's verdict says that it is there.
 */
span: TextSpan | null,
/**
 * The words of the translation that are aligned with `span`.
 */
rendered: Array<TextSpan>, };

export type Opened = { path: string, documents: Array<DocumentInfo>, document: DocumentInfo, client: string | null, is_read_only: boolean, warnings: Array<string>, };

/**
 * The agreement of two annotators.
 */
export type PairAgreement = {
/**
 * The two annotators' names.
 */
annotators: [string, string],
/**
 * The number of translations that both rated.
 */
translations: number,
/**
 * Kendall's tau-b. `None` where either's ratings never vary.
 */
tau: number | null, };

/**
 * Wilcoxon's signed-rank test of two systems.
 */
export type PairedTest = {
/**
 * The two systems, the higher in the ranking first.
 */
systems: [string, string],
/**
 * The number of segments on which both were judged.
 */
segments: number,
/**
 * The first system's mean on those segments, less the second's. `None` if there are none.
 */
difference: number | null,
/**
 * The two-sided p-value. `None` where there are too few segments.
 */
p_value: number | null,
/**
 * The p-value after Holm's correction for all tests of the ranking.
 */
holm_p_value: number | null,
/**
 * The system that is significantly better, by the uncorrected p-value.
 */
winner: string | null, };

/**
 * A way of choosing the arms for a sentence.
 */
export type PolicyKind = "ensemble" | "ucb" | "thompson" | "linucb" | "neural-linucb" | "random" | "all" | "dqn" | "smartgen" | "smartgen++";

/**
 * A unit of the memory that may show how to translate some of a segment's words.
 *
 * Traces store it: add fields only with a default.
 */
export type Precedent = {
/**
 * A hash of the source and the target.
 */
key: number,
/**
 * The unit's source.
 */
source: TaggedText,
/**
 * The unit's translation.
 */
target: TaggedText,
/**
 * The name of the file that the unit came from.
 */
origin: string,
/**
 * The segment's document, if the unit was confirmed in this project.
 */
document: DocumentId | null,
/**
 * The segment, if the unit was confirmed in this project.
 */
segment: SegmentId | null, };

/**
 * The number format of a model's weights.
 */
export type Precision = "int8" | "f32" | "bf16";

/**
 * The user's choices for all projects, kept in `preferences.json`.
 */
export type Preferences = {
/**
 * The source language that was last used.
 */
from: Language | null,
/**
 * The target language that was last used.
 */
to: Language | null,
/**
 * The window's colour theme.
 */
theme: Theme,
/**
 * The projects that were opened lately, the newest first.
 */
recent_projects: Array<string>,
/**
 * Whether the user has said that their work is paid, so that a non-commercial model is refused.
 */
is_commercial: boolean,
/**
 * Whether the user has said that their work is not paid. Only then are non-commercial models offered.
 */
is_non_commercial: boolean,
/**
 * The memory that all models together may use, in MB. `None` means three quarters of the machine's
 * memory.
 */
memory_mb: number | null,
/**
 * The models that the user has added.
 */
added_models: Array<AddedModel>,
/**
 * Who last gave labels in the window, and of which kind.
 */
assignment: Assignment,
/**
 * The name that signs the user's work.
 */
author: string | null,
/**
 * The size of the segments' text, in percent. `None` means 100.
 */
text_zoom: number | null, };

/**
 * A set of hyperparameters.
 */
export type Preset = "default" | "paper";

/**
 * What a pre-translation has done.
 */
export type Pretranslated = {
/**
 * The number of segments that were filled.
 */
matches: number,
/**
 * How many of those have a context match.
 */
context_matches: number,
/**
 * What the user should check.
 */
warnings: Array<string>, };

/**
 * A paragraph of a preview.
 */
export type PreviewParagraph = {
/**
 * Where the paragraph stands.
 */
place: SegmentPlace,
/**
 * The paragraph's segments.
 */
segments: Array<PreviewSegment>, };

/**
 * A segment as the translated document has it.
 */
export type PreviewSegment = {
/**
 * The segment's number.
 */
number: number,
/**
 * The translation, or the source if there is none.
 */
text: TaggedText,
/**
 * Whether `text` is a translation.
 */
is_translated: boolean, };

/**
 * What pseudonymisation would hide in a document.
 */
export type PrivacyPreview = {
/**
 * Every segment, as a name may have been missed in any.
 */
segments: Array<HiddenSegment>,
/**
 * The name of the model that looked for names.
 */
name_model: string | null,
/**
 * Why names may have been missed.
 */
warning: string | null, };

/**
 * How a model translated a simple sentence.
 */
export type Probe = {
/**
 * The probe sentence.
 */
source: string,
/**
 * The model's translation.
 */
translation: string,
/**
 * The reference translation.
 */
expected: string,
/**
 * The translation's chrF against the reference, from 0 to 100.
 */
chrf: number,
/**
 * Whether the score is so low that the model is probably broken for this pair.
 */
is_poor: boolean, };

/**
 * A note's hit in one segment of a project.
 */
export type ProjectHit = {
/**
 * The note and its scores.
 */
hit: NoteHit,
/**
 * The verdict with its author and comment. `None` means that nobody has judged the hit.
 */
verdict: NoteVerdict | null,
/**
 * The words of the translation that are aligned with the hit's span.
 */
rendered: Array<TextSpan>,
/**
 * `None` means that no model has translated the segment both ways.
 */
translations: BothWays | null,
/**
 * The id of its document.
 */
document: DocumentId,
/**
 * The name of its document.
 */
document_name: string,
/**
 * Its id.
 */
segment: SegmentId,
/**
 * Its number in the document, from 1.
 */
number: number,
/**
 * Its source, without tags.
 */
source: string,
/**
 * Its translation as it is now, without tags.
 */
target: string, };

/**
 * What a campaign's annotators do, and who they are.
 */
export type Protocol = {
/**
 * The kind of judgement that is asked for.
 */
task: LabelTask,
/**
 * The lead's instructions, which annotators see with every question.
 */
guidelines: string,
/**
 * The error categories that a span may have.
 */
categories: Array<ErrorCategory>,
/**
 * The annotators' names.
 */
annotators: Array<string>,
/**
 * How many of the annotators judge each item.
 */
annotators_per_item: number,
/**
 * Whether some questions have a damaged copy as an attention check.
 */
has_checks: boolean,
/**
 * Whether each annotator must pass a tutorial first.
 */
has_tutorial: boolean,
/**
 * Whether the errors that the automatic checks find are marked beforehand.
 */
has_prefilled_spans: boolean, };

/**
 * What to search for. A plain text is found whatever Unicode form and keyboard it was typed with.
 */
export type Query = {
/**
 * The text to find. An empty one filters nothing out.
 */
text: string,
/**
 * The side to search in.
 */
side: Side,
/**
 * Whether letter case must match.
 */
minds_case: boolean,
/**
 * Whether a match may not start or end inside a word.
 */
is_whole_word: boolean,
/**
 * Whether the text is a regular expression, whose groups a replacement may name as `$1`.
 */
is_regex: boolean, };

/**
 * What a project costs.
 */
export type Quote = {
/**
 * A line for each band.
 */
lines: Array<QuoteLine>,
/**
 * The name and the text of each file.
 */
files: Array<[string, Volume]>,
/**
 * All the text.
 */
volume: Volume,
/**
 * The sum of the lines' weighted words or characters.
 */
weighted: number,
/**
 * The sum of the lines' amounts.
 */
subtotal: number,
/**
 * That sum, or the minimum charge if it is more.
 */
total: number,
/**
 * The rates that were used.
 */
rates: Rates, };

/**
 * One band of a quote.
 */
export type QuoteLine = {
/**
 * The band.
 */
band: MatchBand,
/**
 * The band's name.
 */
name: string,
/**
 * The percentage of the price that the band costs.
 */
weight: number,
/**
 * The band's words or characters times its weight.
 */
weighted: number,
/**
 * What the band costs, to the hundredth.
 */
amount: number,
/**
 * The number of segments.
 */
segments: number,
/**
 * The number of words.
 */
words: number,
/**
 * The number of characters, with spaces.
 */
characters: number, };

/**
 * What systems are ranked by.
 */
export type RankingCriterion = "score" | "rank" | "mqm" | "edit_rate";

/**
 * What a ranking shows about its first system.
 */
export type RankingOutcome = { "kind": "best" } | { "kind": "unconfirmed" } | { "kind": "undecided",
/**
 * The first system that it does not beat.
 */
rival: string, } | { "kind": "alone" };

/**
 * A client's rates. Projects and clients store them: add fields only with a default.
 */
export type Rates = {
/**
 * The currency, as the quote names it.
 */
currency: string,
/**
 * What the price is for.
 */
unit: BilledUnit,
/**
 * The price of one new word or character.
 */
price: number,
/**
 * The least that a job costs.
 */
minimum: number,
/**
 * The percentage of the price for each band that does not have its usual one.
 */
weights: { [key in MatchBand]?: number }, };

/**
 * Why a bandit chose its arm.
 */
export type Reason = "only_arm" | "first_try" | "best_estimate" | "exploring" | "random" | "all_arms" | "trusted" | "retrial";

/**
 * A project on the start page.
 */
export type RecentProject = {
/**
 * The project's file.
 */
path: string,
/**
 * The project's documents.
 */
documents: Array<DocumentInfo>,
/**
 * The name of the project's client.
 */
client: string | null,
/**
 * Why the project cannot be opened, if so.
 */
problem: string | null, };

/**
 * The labels that a report is about.
 */
export type ReportScope = {
/**
 * One of [`campaign_names`]. `None` means all labels of the language pair.
 */
campaign: string | null,
/**
 * Whether only campaigns and the queue's random share compare the systems. That avoids bias, as the queue
 * prefers hard cases.
 */
is_random_only: boolean, };

/**
 * A table of a report.
 */
export type ReportTable = "systems" | "tests" | "errors" | "edits" | "annotators" | "agreement" | "disagreements";

/**
 * A kind of resource that a project or a library holds.
 */
export type Resource = "memory" | "glossary" | "notes";

/**
 * The report of one retraining on labels.
 */
export type Retrained = {
/**
 * The number of labels that it had, without the skips.
 */
labels: number,
/**
 * The old quality estimate against the new, by Pearson's correlation with the annotators' scores. `None`
 * means too few scores.
 */
estimate: Contest | null,
/**
 * The old reward model against the new, by the share of pairs that each puts in the annotators' order.
 * `None` means that too few sources had several labelled translations.
 */
reward_model: Contest | null,
/**
 * Whether some of its labels have been withdrawn. It is then done again without them before the scorers
 * are next used.
 */
is_outdated: boolean, };

/**
 * What was hidden of a translation until its label was given.
 */
export type Revealed = {
/**
 * The annotator's judgement of the translation.
 */
judgement: Judgement,
/**
 * The arms that wrote it. An attention check has none.
 */
arms: Array<string>,
/**
 * Its quality estimate, if it has one.
 */
estimate: number | null,
/**
 * How the segment was picked for labelling.
 */
draw: Draw, };

/**
 * A reviewer's change that is neither accepted nor rejected. Its texts have a label for each tag.
 */
export type ReviewChange = {
/**
 * The change's id.
 */
id: number,
/**
 * The segment's document.
 */
document: DocumentId,
/**
 * The segment's number in its document.
 */
segment: number,
/**
 * The reviewer's name.
 */
reviewer: string,
/**
 * The source text.
 */
source: string,
/**
 * The translation as it is now.
 */
current: string,
/**
 * The reviewer's translation.
 */
suggested: string,
/**
 * The way from the one to the other.
 */
differences: Array<WordDifference>,
/**
 * The comments on the segment, each after its author's name.
 */
comments: Array<string>,
/**
 * Why the change needs a look of its own, and is not accepted with all the others.
 */
caution: string | null, };

/**
 * What a reviewer's file has brought.
 */
export type ReviewImport = {
/**
 * The number of new changes.
 */
changes: number,
/**
 * The number of new comments.
 */
comments: number,
/**
 * What could not be taken in.
 */
warnings: Array<string>, };

/**
 * The report of training the reward model on confirmed segments. Each accuracy is the share of pairs of
 * candidates that a ranker puts in the order of their BLEU.
 */
export type RewardTraining = {
/**
 * The number of confirmed segments with several candidates.
 */
segments: number,
/**
 * The name of the scorer whose estimates the model builds on.
 */
scorer: string,
/**
 * The trained model's accuracy on segments that were held out.
 */
trained: number,
/**
 * The accuracy of the estimate with agreement between candidates, which ranks until a trained model does
 * better.
 */
untrained: number,
/**
 * The accuracy of ranking by the quality estimate alone.
 */
estimate_alone: number,
/**
 * Whether the trained model beat the untrained one, and so ranks candidates.
 */
is_in_use: boolean, };

/**
 * The bundled document, with a language pair and small models to try it with.
 */
export type Sample = {
/**
 * The document's file.
 */
path: string,
/**
 * The source language.
 */
from: string,
/**
 * The target language.
 */
to: string,
/**
 * The settings that name the small models.
 */
settings: Settings,
/**
 * The right translation of the second segment. It mends a word that the models get wrong in later ones too.
 */
correction: string, };

/**
 * The result of saving an edit.
 */
export type Saved = {
/**
 * The segment as it is now.
 */
segment: Segment,
/**
 * Whether someone else wrote the segment first. The edit is then in its history, but was not applied.
 */
is_conflict: boolean,
/**
 * The repetitions that the confirmation filled in, in any document.
 */
repetitions: Array<Segment>,
/**
 * Why a library did not get the edit, or no backup was made. The edit is in the project either way.
 */
warnings: Array<string>, };

/**
 * The numbers in `score = lexical_weight * lexical + dense_weight * (dense - mean_dense)`, for one sentence.
 */
export type ScoreFormula = {
/**
 * The weight of the match of words.
 */
lexical_weight: number,
/**
 * The weight of the likeness in meaning.
 */
dense_weight: number,
/**
 * The mean of `dense` over all notes. `None` in a search by words alone.
 */
mean_dense: number | null,
/**
 * The score from which a hit reaches the translator.
 */
threshold: number, };

/**
 * The arms' scores against the confirmed translations of one language pair and domain.
 */
export type ScoreReport = {
/**
 * The scores of each arm, and of fusion.
 */
arms: Array<ArmFigures>,
/**
 * The report of the reward model's last training. It is `None` before the first.
 */
reward_model: RewardTraining | null, };

/**
 * A kind of personal data. Where two secrets overlap, the earlier kind holds.
 */
export type SecretKind = "listed" | "email" | "iban" | "address" | "phone" | "number" | "name";

/**
 * A segment with its terms and findings, as a front end shows it.
 */
export type Segment = {
/**
 * The segment's id.
 */
id: SegmentId,
/**
 * The segment's place in the document, from 1.
 */
number: number,
/**
 * The text to translate.
 */
source: TaggedText,
/**
 * The translation.
 */
target: TaggedText,
/**
 * The texts in the source that a translation must repeat letter for letter.
 */
placeholders: Array<string>,
/**
 * How far the translation has come.
 */
status: Status,
/**
 * The number of times that people have written the segment. An edit names the revision that it started
 * from.
 */
revision: number,
/**
 * The arm whose candidate the target started from.
 */
arm: string | null,
/**
 * The quality score of the arm's candidate, for as long as the target is its text.
 */
qe: number | null,
/**
 * The score in `qe`, with its scorer and its reasons.
 */
estimate: Estimate | null,
/**
 * The messages of the findings that nobody has dismissed.
 */
warnings: Array<string>,
/**
 * The id of the segment's document.
 */
document: DocumentId,
/**
 * The glossary's terms in the source.
 */
terms: Array<TermHit>,
/**
 * What the file says about the segment.
 */
metadata: SegmentMetadata,
/**
 * Whether the segment is locked against changes.
 */
is_locked: boolean,
/**
 * Where the target came from, if it was filled in and not typed or translated.
 */
filled_from: FilledFrom | null,
/**
 * Whether a new version of the file has put the target in doubt. The first warning says how.
 */
has_conflict: boolean,
/**
 * The number of comments on the segment.
 */
comments: number,
/**
 * The memory's part in the draft, for as long as no person has touched it.
 */
learned: Learned | null,
/**
 * The kind of match that the target is, for as long as no person has touched it.
 */
match_kind: MatchKind | null, };

/**
 * A person's comment on a segment.
 */
export type SegmentComment = {
/**
 * The comment's id.
 */
id: number,
/**
 * The comment's text.
 */
text: string,
/**
 * When the comment was made, in UTC.
 */
made_at: string,
/**
 * Who wrote the comment. It is empty if that is not known.
 */
author: string, };

/**
 * The id of a segment in its project. Unlike the segment's number, it stays when the document changes.
 */
export type SegmentId = number;

/**
 * What a file says about a segment. Projects store it: add fields only with a default.
 */
export type SegmentMetadata = {
/**
 * What identifies the unit across versions of its file. It is empty where the file has none.
 */
id: string,
/**
 * The file's notes for the translator.
 */
notes: Array<string>,
/**
 * What tells equal sources apart that need different translations, as the forms of a plural do.
 */
context: string,
/**
 * Whether the file forbids changing the translation.
 */
is_locked: boolean,
/**
 * The most characters that the translation may have, if the file sets a limit.
 */
most_letters: number | null,
/**
 * How long a subtitle shows. For a sentence in several cues, this is the time of the first.
 */
milliseconds: number | null,
/**
 * Where the segment stands in its document.
 */
place?: SegmentPlace, };

/**
 * Where a segment stands in its document. Projects store it: add fields only with a default.
 */
export type SegmentPlace = {
/**
 * What the segment is a part of.
 */
role: SegmentRole,
/**
 * The number of the slide, from 1.
 */
slide: number | null,
/**
 * The name of the sheet, in a workbook.
 */
sheet: string | null,
/**
 * The cell's address, such as `B2`, in a workbook.
 */
cell: string | null,
/**
 * A number that the segments of one table row share.
 */
row: number | null, };

/**
 * The part of a document that a segment belongs to.
 */
export type SegmentRole = "body" | "heading" | "list_item" | "cell" | "footnote" | "margin" | "comment" | "notes" | "chart" | "text_box" | "label" | "master";

/**
 * Which segments to show, and in what order.
 */
export type SegmentSelection = {
/**
 * The state that a segment must have.
 */
filter: Filter,
/**
 * If set, only segments that score less than this are picked.
 */
below: number | null,
/**
 * The text that a segment must contain.
 */
query: Query,
/**
 * Whether to sort by rising score, with unscored segments last.
 */
is_worst_first: boolean, };

/**
 * An OpenAI-compatible server, such as llama.cpp's, Ollama or vLLM.
 */
export type Server = {
/**
 * The server's name as an arm.
 */
name: string,
/**
 * The base URL, such as `http://localhost:11434/v1`.
 */
url: string,
/**
 * The name of the model to ask the server for.
 */
model: string,
/**
 * The API key, if it is stored with the settings.
 */
key: string | null,
/**
 * An environment variable that holds the key, which is then stored nowhere.
 */
key_variable: string | null,
/**
 * How long one sentence may take.
 */
timeout_seconds: number | null, };

/**
 * The id of a session: one run of the pipeline on a document.
 */
export type SessionId = number;

/**
 * The settings of a job. They are stored with each session.
 */
export type Settings = {
/**
 * The names of the arms. An empty list means the catalog's choice for the language pair.
 */
arms: Array<string>,
/**
 * The policy that chooses among the arms.
 */
policy: PolicyKind,
/**
 * The beam width. 1 means greedy search.
 */
beam: number,
/**
 * The most sentences that a model decodes together. `None` means what suits the device.
 */
batch: number | null,
/**
 * The precision that models run with. `None` means the device's default.
 */
precision: Precision | null,
/**
 * The device that models run on.
 */
device: Device,
/**
 * The seed of the policy's random choices.
 */
seed: number,
/**
 * The policy's hyperparameters.
 */
preset: Preset,
/**
 * The most arms in the DQN's group.
 */
k: number,
/**
 * The effort, from 0 to 100. With less, more sentences stop after one or two arms, and fewer are
 * corrected.
 */
effort: number,
/**
 * The instruction model that corrects weak candidates. `None` means the first among the arms, if any.
 */
enhancer: string | null,
/**
 * Whether to hide personal data from the models, and put it back in what they write. Once a job has
 * asked for it, it holds for the whole project until `project::privacy::set_pseudonymize` turns it off.
 */
pseudonymize: boolean,
/**
 * Whether a server on another computer may be sent personal data. Otherwise a job that uses one hides it.
 */
trusts_servers: boolean,
/**
 * The model that finds names to hide: a catalog id, a folder, or `none`. `None` means the catalog's
 * choice.
 */
name_model: string | null,
/**
 * Whether offensive words that a model adds are replaced with stars. They are flagged either way.
 */
filters_offence: boolean,
/**
 * The fusion model's file, or `consensus`. `None` means the project's own model, if that has beaten
 * consensus.
 */
fuser: string | null,
/**
 * Whether confirmed segments and memories guide the models, and a repaired match competes with them.
 */
is_guided: boolean, };

/**
 * How much an error matters.
 */
export type Severity = "minor" | "major";

/**
 * How much text a project would copy into a library.
 */
export type Shareable = {
/**
 * The number of confirmed segments.
 */
confirmed: number,
/**
 * The number of imported memory units.
 */
units: number,
/**
 * The number of terms.
 */
terms: number,
/**
 * The number of cultural notes.
 */
notes: number, };

/**
 * A library that would also lose a term if the project removed it.
 */
export type SharedTerm = {
/**
 * The library's name.
 */
library: string,
/**
 * Whether the library also got the term from somewhere other than this project.
 */
is_from_elsewhere: boolean, };

export type Sheet = { "document": DocumentId } | { "campaign": string } | { "batch": string };

/**
 * The side of a segment to search in.
 */
export type Side = "both" | "source" | "target";

/**
 * A run of words that one arm wrote.
 */
export type Span = {
/**
 * The offset of the first code point.
 */
start: number,
/**
 * The offset after the last code point.
 */
end: number,
/**
 * The arm's name.
 */
arm: string, };

/**
 * An arm's record in one language pair and domain.
 */
export type Standing = {
/**
 * The arm's name.
 */
arm: string,
/**
 * The mean of the arm's estimates and, where a person has confirmed or labelled the segment, of their
 * calibrated scores.
 */
mean_reward: number,
/**
 * The number of rewards that the arm has had.
 */
pulls: number, };

export type Startup = { launch: Launch, preferences: Preferences, languages: Array<LanguageInfo>, devices: Array<Device>,
/**
 * What `auto` comes to, as in "CPU, int8".
 */
best_backend: string, defaults: Settings, usual_memory_mb: number, remote_servers: Array<[string, string]>,
/**
 * The name that signs the user's work.
 */
author: string, };

/**
 * A document's counts, by how well the memory matches its segments.
 */
export type Statistics = {
/**
 * The bands: locked segments, repetitions of an earlier segment, and then the rest by their best match.
 */
bands: Array<Band>,
/**
 * The sum of all bands.
 */
total: Band,
/**
 * How much the drafts were edited.
 */
effort: Effort, };

/**
 * How far a segment's translation has come.
 */
export type Status = "untranslated" | "machine" | "edited" | "confirmed";

/**
 * Why not all of a group's arms ran.
 */
export type Stop = "easy" | "agreed";

/**
 * How a cultural concept should be translated.
 */
export type Strategy = "literal" | "explanatory" | "adapted";

/**
 * The outcome of a job that translates a document.
 */
export type Summary = {
/**
 * The number of segments that got a draft.
 */
translated: number,
/**
 * The number of translated segments that had an exact match, and so needed no model.
 */
from_memory: number,
/**
 * The numbers of the segments for which no model wrote anything. They stay untranslated.
 */
unanswered: Array<number>,
/**
 * The arms that the job went without, since they could not be downloaded.
 */
failed_downloads: Array<ArmFailure>,
/**
 * Whether the user stopped the job before its end.
 */
is_cancelled: boolean,
/**
 * The device and the precision, as in "CPU, int8".
 */
backend: string,
/**
 * How many segments each arm translated.
 */
arms: { [key in string]: number },
/**
 * The seconds of each stage: `load`, `embed`, `look up`, `choose`, `translate`, `score`, `correct`, `fuse`,
 * `judge`, `tag` and `store`.
 */
seconds: { [key in string]: number }, };

/**
 * A term's translation, and the memory's evidence for it.
 */
export type SupportedTranslation = {
/**
 * The translated term.
 */
target: string,
/**
 * The number of units that have both the term and this translation.
 */
agreeing_units: number,
/**
 * The number of units that have the term.
 */
units: number, };

/**
 * The post-editing of one system's translations.
 */
export type SystemEdits = {
/**
 * The system's name.
 */
system: string,
/**
 * The number of post-edits.
 */
post_edits: number,
/**
 * The number of post-edits that changed nothing.
 */
unchanged: number,
/**
 * HTER: the edits for each 100 words of all post-edits together.
 */
hter: number,
/**
 * The chrF of all translations against their post-edits, which also sees capitals, and suits scripts
 * without spaces.
 */
chrf: number, };

/**
 * The errors that were marked in one system's translations.
 */
export type SystemErrors = {
/**
 * The system's name.
 */
system: string,
/**
 * The number of times that one of its translations was searched for errors.
 */
judgements: number,
/**
 * The number of minor errors.
 */
minor: number,
/**
 * The number of major errors.
 */
major: number,
/**
 * The errors in each category in which any system has one. All systems list the same, in the same order.
 */
categories: Array<CategoryErrors>, };

/**
 * Where a system's translations come from.
 */
export type SystemSource = { "model": string } | { "file": string };

/**
 * Formatting that belongs to the file and takes up no room in the text.
 */
export type Tag = {
/**
 * The tag's id: unique in its segment, and the same in the source and the target. A closing tag has that of its
 * opening tag, plus 32,768.
 */
id: number,
/**
 * Whether the tag opens or closes a pair, or stands alone.
 */
kind: TagKind,
/**
 * The number of code points of text before the tag.
 */
at: number,
/**
 * What the file holds in the tag's place.
 */
markup: string, };

/**
 * How a tag relates to the text around it.
 */
export type TagKind = "open" | "close" | "standalone" | "line_break";

/**
 * The content of a segment: its text, and the tags that stand in it.
 */
export type TaggedText = {
/**
 * The text, without any markup.
 */
text: string,
/**
 * The tags, in reading order.
 */
tags: Array<Tag>, };

/**
 * An entry of the glossary.
 */
export type Term = {
/**
 * The source term. empty for a translation that is forbidden whatever the source says.
 */
source: string,
/**
 * The target term.
 */
target: string,
/**
 * A remark for the translator.
 */
note: string,
/**
 * Whether the target term must be avoided rather than used.
 */
is_forbidden: boolean, };

/**
 * Some words of a source, and what the glossary says of them.
 */
export type TermHit = {
/**
 * The position of the words in the source.
 */
span: TextSpan,
/**
 * The words as the source has them.
 */
text: string,
/**
 * The matching entries, the preferred one first. A translation needs one of those that are not
 * forbidden.
 */
terms: Array<Term>, };

/**
 * Words that the translator has put in at least twice, where the source had the same words.
 */
export type TermOffer = {
/**
 * The source's words.
 */
source: string,
/**
 * The translator's words.
 */
target: string,
/**
 * The numbers of the segments whose plain drafts lacked them.
 */
segments: Array<number>, };

/**
 * A word or a phrase that may deserve a place in the glossary.
 */
export type TermSuggestion = {
/**
 * The term, in the plainest form that the job has.
 */
source: string,
/**
 * The number of different segments that have it, in any form.
 */
count: number,
/**
 * One of those segments.
 */
example: string,
/**
 * The term's place in the example.
 */
span: TextSpan,
/**
 * The translation that the memory supports, if it supports one.
 */
translation: SupportedTranslation | null, };

/**
 * A range of code points in a text.
 */
export type TextSpan = {
/**
 * The offset of the first code point.
 */
start: number,
/**
 * The offset after the last code point.
 */
end: number, };

/**
 * The window's colour theme.
 */
export type Theme = "system" | "light" | "dark";

/**
 * A token, as people are shown it.
 */
export type TokenPiece = {
/**
 * The token's text, in which `▁` stands for a space. An unknown token has the text that it replaces.
 */
text: string,
/**
 * Whether this is the unknown token.
 */
is_unknown: boolean,
/**
 * Whether the token only marks a change of script.
 */
is_marker: boolean, };

/**
 * A segment, as one tokenizer cuts it.
 */
export type TokenSplit = {
/**
 * The name of the tokenizer, or of the arm that it belongs to.
 */
tokenizer: string,
/**
 * The pieces of the source.
 */
source: Array<TokenPiece>,
/**
 * The pieces of the translation.
 */
target: Array<TokenPiece>, };

/**
 * The record of how one segment was translated.
 */
export type Trace = {
/**
 * The bandit's choice. `None` where no policy was asked: for a blank segment, or an arm that the user
 * called on.
 */
choice: Choice | null,
/**
 * The candidates: the policy's, the best first, and then those that the user asked for.
 */
candidates: Array<Candidate>,
/**
 * The arms that had dropped out of the job by then.
 */
failures: Array<ArmFailure>,
/**
 * The policy that chose the arms. If it follows the DQN, `choice` is only the bandit's view, and
 * otherwise `group` is only the DQN's.
 */
policy: PolicyKind | null,
/**
 * The DQN's choice of arms.
 */
group: Group | null,
/**
 * Why not all of the group's arms ran.
 */
stop: Stop | null,
/**
 * A correction step for each of the group's candidates but the best.
 */
corrections: Array<Correction>,
/**
 * The fused translation. `None` where fusion was not tried, or gave one of the candidates.
 */
fusion: Fusion | null,
/**
 * What else happened, in words.
 */
notes: Array<string>,
/**
 * The terms that the glossary asked for.
 */
terms: Array<Term>,
/**
 * The memory's matches at the time, the best first. Instruction models were shown these.
 */
matches: Array<MemoryMatch>,
/**
 * Whether the first of the matches was exact, so that no arm ran.
 */
is_from_memory: boolean,
/**
 * The confident hits among the cultural notes.
 */
cultural_notes: Array<UsedNote>,
/**
 * The precedents that a candidate has taken words from, or that a server was shown.
 */
precedents: Array<Precedent>,
/**
 * The keys of all terms and precedents that the arms were given. The draft is out of date when there are others.
 */
evidence: Array<number>,
/**
 * Whether the proposal was written while the user was in the segment, and so is not its target yet.
 */
is_waiting: boolean,
/**
 * Whether only the first of the chosen arms had written, so that a better draft may follow.
 */
is_first_draft: boolean, };

/**
 * The report of a finished training.
 */
export type Trained = {
/**
 * The kind of model that was trained.
 */
kind: TrainingKind,
/**
 * The model's name as an arm, or as the fusion model.
 */
model: string,
/**
 * The number of parameters that were trained.
 */
parameters: number,
/**
 * The number of training examples.
 */
examples: number,
/**
 * The number of examples that the trainer went through, counting each pass.
 */
examples_seen: number,
/**
 * The number of optimizer steps.
 */
steps: number,
/**
 * The time that the training took.
 */
seconds: number,
/**
 * The scores on the pairs that were held out: for each language pair, the baseline and then the new
 * model.
 */
scores: Array<TrialScore>,
/**
 * For a MoDE model, with each language pair: each expert's share of the decoder's tokens.
 */
expert_use: Array<[string, Array<number>]>,
/**
 * How often a MoDE model's quality head puts a reference above a spoiled copy.
 */
critic_accuracy: number | null,
/**
 * Whether the project now fuses with this model.
 */
is_default_fuser: boolean, };

/**
 * The kind of model to train.
 */
export type TrainingKind = "adapter" | "fusion" | "mode";

/**
 * What to train, on what, and for how long. An option that is `None` takes the default of the kind.
 */
export type TrainingRequest = {
/**
 * The kind of model to train.
 */
kind: TrainingKind,
/**
 * The encoder-decoder to start from. Only a MoDE model can do without.
 */
base: string | null,
/**
 * The training data, one corpus for each language pair. Only a MoDE model takes several.
 */
corpora: Array<Corpus>,
/**
 * Where the model is written. `None` means a place in the client's or the user's Tarjuman folder.
 */
output: string | null,
/**
 * The time limit. `None` means that there is none.
 */
minutes: number | null,
/**
 * The limit on the passes over the training pairs.
 */
epochs: number | null,
/**
 * The learning rate.
 */
rate: number | null,
/**
 * The size of a batch, in tokens.
 */
batch_tokens: number | null,
/**
 * The number of batches whose gradients make one step.
 */
accumulation: number | null,
/**
 * The width of an adapter's bottlenecks.
 */
width: number | null,
/**
 * The size of a MoDE model that has no base.
 */
preset: ModePreset,
/**
 * Whether one dense block replaces the experts. It is as large as the experts that a token uses.
 */
is_dense: boolean,
/**
 * The settings that give the device, the precision and the seed, among others.
 */
settings: Settings, };

/**
 * What a translation job is asked to do.
 */
export type TranslateRequest = {
/**
 * The arms, the policy and the device.
 */
settings: Settings,
/**
 * Whether the machine translations that no person has touched are redone too.
 */
again: boolean,
/**
 * Whether the quality estimate, and so its model, is left out unless there are arms to choose between.
 */
skip_scores: boolean, };

/**
 * How well one system translates the pairs that were held out.
 */
export type TrialScore = {
/**
 * The system's name.
 */
name: string,
/**
 * The language pair, as `FROM-TO`.
 */
pair: string,
/**
 * The number of pairs that were scored.
 */
held_out: number,
/**
 * The corpus BLEU.
 */
bleu: number,
/**
 * The corpus chrF++.
 */
"chrf++": number, };

/**
 * An annotator's next question and progress.
 */
export type Turn = {
/**
 * The question. `None` means that all is labelled.
 */
item: LabelItem | null,
/**
 * The kind of judgement that is asked for.
 */
task: LabelTask,
/**
 * The source language.
 */
from: LanguageInfo,
/**
 * The target language.
 */
to: LanguageInfo,
/**
 * The number of questions that this annotator has answered or skipped.
 */
done: number,
/**
 * The number of open questions, including this one.
 */
left: number,
/**
 * The campaign that asks, if one does.
 */
campaign: Briefing | null, };

/**
 * Where an annotator is in the tutorial.
 */
export type TutorialStep = {
/**
 * The step's number, from 1.
 */
number: number,
/**
 * The number of steps.
 */
count: number,
/**
 * What the step teaches.
 */
exercise: Exercise, };

/**
 * What an undo or a redo has done.
 */
export type UndoOutcome = { changed: Array<Segment>,
/**
 * The number of the document's segments, which a split or a merge changes.
 */
count: number, };

/**
 * A cultural note that was retrieved for a segment, and how it was used.
 */
export type UsedNote = {
/**
 * How each arm was given the note. Empty if it changed nothing that a model was given.
 */
uses: Array<NoteUse>,
/**
 * The combined lexical and dense score, from 0 to 1.
 */
score: number,
/**
 * How well the concept's words match the sentence, from 0 to 1.
 */
lexical: number,
/**
 * The cosine of the note's and the sentence's vectors, from 0 to 1. `None` without an encoder.
 */
dense: number | null,
/**
 * The sentence's words that the concept's were found in.
 */
span: TextSpan | null,
/**
 * Whether the hit is sure enough to be shown and applied.
 */
is_confident: boolean,
/**
 * Whether a person has called the note right for this sentence. A verdict overrules the score.
 */
verdict: boolean | null,
/**
 * The idiom, the honorific or the name of the concept, in the source language. No two notes of a pair
 * share it.
 */
concept: string,
/**
 * What the concept means.
 */
knowledge: string,
/**
 * How the concept should be translated.
 */
strategy: Strategy,
/**
 * The concept's fixed translation, or an empty string.
 */
rendering: string,
/**
 * The concept in plain words of the source language, or an empty string.
 */
paraphrase: string,
/**
 * The name of the list that the note came from.
 */
origin: string,
/**
 * Whether a model wrote the note, and no person has approved it yet.
 */
is_unreviewed: boolean, };

/**
 * How a model's loader was compared with its reference.
 */
export type Verified = "real_weights" | "random_weights" | "source_only";

/**
 * A file that may be a new version of a document. Nothing was imported.
 */
export type VersionQuestion = {
/**
 * The file in question.
 */
path: string,
/**
 * The document that it may be a version of.
 */
document: DocumentInfo, };

/**
 * An amount of source text.
 */
export type Volume = {
/**
 * The number of segments.
 */
segments: number,
/**
 * The number of words.
 */
words: number,
/**
 * The number of characters, with spaces.
 */
characters: number, };

/**
 * One piece of a word diff.
 */
export type WordDifference = {
/**
 * Which of the sentences have the words.
 */
change: Change,
/**
 * The words, with the spaces after them.
 */
text: string, };

/**
 * One run of the pipeline on a document.
 */
export type WorkSession = {
/**
 * The session's id.
 */
id: SessionId,
/**
 * The name of its document.
 */
document: string,
/**
 * What it was run for, such as a translation or a warm-up.
 */
purpose: string,
/**
 * The settings that it ran with.
 */
settings: Settings,
/**
 * When it started.
 */
started_at: string,
/**
 * How it ended. It is `None` while it runs, and after it was killed.
 */
outcome: string | null, };
