// Generated from Rust by `UPDATE_TYPES=1 cargo test --workspace --bin tarjuman-desktop bindings`.

import { Channel, invoke } from "@tauri-apps/api/core";

import type * as T from "./types";

export type JobEvent = T.JobEvent;
export type Listener = (event: JobEvent) => void;

/** The commands in src-tauri/src/commands. A failure rejects with a message for the user. */
export const backend = {
  alignDocuments: (source: T.FileToAlign, target: T.FileToAlign, byLines: boolean, events: (message: T.JobEvent) => void): Promise<T.DocumentAlignment> =>
    invoke("align_documents", { source, target, byLines, events: new Channel(events) }),
  saveAlignment: (alignment: T.DocumentAlignment, path: string, hasProject: boolean): Promise<void> =>
    invoke("save_alignment", { alignment, path, hasProject }),
  addAlignment: (alignment: T.DocumentAlignment, isPrivate: boolean): Promise<T.Imported> =>
    invoke("add_alignment", { alignment, isPrivate }),
  unfinishedAlignment: (): Promise<T.DocumentAlignment | null> =>
    invoke("unfinished_alignment"),
  keepAlignment: (alignment: T.DocumentAlignment | null): Promise<void> =>
    invoke("keep_alignment", { alignment }),
  suggestTerms: (pair: [T.Language, T.Language], minCount: number): Promise<Array<T.TermSuggestion>> =>
    invoke("suggest_terms", { pair, minCount }),
  findings: (document: T.DocumentId): Promise<Array<T.Finding>> =>
    invoke("findings", { document }),
  dismiss: (segment: T.SegmentId, message: string): Promise<T.Segment> =>
    invoke("dismiss", { segment, message }),
  restoreFindings: (segment: T.SegmentId): Promise<T.Segment> =>
    invoke("restore_findings", { segment }),
  statistics: (document: T.DocumentId): Promise<T.Statistics> =>
    invoke("statistics", { document }),
  misspellings: (document: T.DocumentId, text: string): Promise<Array<T.Misspelling>> =>
    invoke("misspellings", { document, text }),
  suggestions: (language: T.Language, word: string): Promise<Array<string>> =>
    invoke("suggestions", { language, word }),
  acceptWord: (language: T.Language, word: string): Promise<void> =>
    invoke("accept_word", { language, word }),
  dictionary: (language: T.Language): Promise<string | null> =>
    invoke("dictionary", { language }),
  addDictionary: (language: T.Language, path: string): Promise<void> =>
    invoke("add_dictionary", { language, path }),
  clients: (): Promise<Array<T.Client>> =>
    invoke("clients"),
  clientResources: (name: string): Promise<Array<T.ClientResource>> =>
    invoke("client_resources", { name }),
  /** Returns the client's name as it is stored. */
  setClient: (name: string): Promise<string> =>
    invoke("set_client", { name }),
  libraries: (): Promise<T.Libraries> =>
    invoke("libraries"),
  linkToFile: (path: string): Promise<T.Link> =>
    invoke("link_to_file", { path }),
  attach: (link: T.Link): Promise<void> =>
    invoke("attach", { link }),
  draftsFrom: (link: T.Link): Promise<number> =>
    invoke("drafts_from", { link }),
  detach: (link: T.Link, clearsDrafts: boolean): Promise<number> =>
    invoke("detach", { link, clearsDrafts }),
  backups: (path: string): Promise<Array<T.Backup>> =>
    invoke("backups", { path }),
  /** Returns the new name of the file that was replaced. No project stays open, as it may be the one, or use it. */
  restore: (path: string, backup: string): Promise<string | null> =>
    invoke("restore", { path, backup }),
  notes: (pair: [T.Language, T.Language], text: string): Promise<Array<T.CulturalNote>> =>
    invoke("notes", { pair, text }),
  notesFor: (segment: T.SegmentId): Promise<Array<T.UsedNote>> =>
    invoke("notes_for", { segment }),
  saveNote: (pair: [T.Language, T.Language], note: T.CulturalNote, isPrivate: boolean): Promise<void> =>
    invoke("save_note", { pair, note, isPrivate }),
  removeNote: (pair: [T.Language, T.Language], concept: string): Promise<void> =>
    invoke("remove_note", { pair, concept }),
  addStarterNotes: (pair: [T.Language, T.Language]): Promise<number> =>
    invoke("add_starter_notes", { pair }),
  judgeNote: (segment: T.SegmentId, concept: string, isRight: boolean | null, comment: string | null): Promise<T.NoteVerdict | null> =>
    invoke("judge_note", { segment, concept, isRight, comment }),
  projectHits: (pair: [T.Language, T.Language], withHeldBack: boolean, events: (message: T.JobEvent) => void): Promise<Array<T.ProjectHit>> =>
    invoke("project_hits", { pair, withHeldBack, events: new Channel(events) }),
  contrastHits: (hits: Array<T.ProjectHit>, events: (message: T.JobEvent) => void): Promise<Array<T.ProjectHit>> =>
    invoke("contrast_hits", { hits, events: new Channel(events) }),
  /** Writes the hits as the window has them, since their translations with and without a note are not stored. */
  exportHits: (hits: Array<T.ProjectHit>, path: string): Promise<void> =>
    invoke("export_hits", { hits, path }),
  /** Writes the word alignments of the pair's documents, and returns the number of segments. */
  exportWordAlignments: (pair: [T.Language, T.Language], path: string, events: (message: T.JobEvent) => void): Promise<number> =>
    invoke("export_word_alignments", { pair, path, events: new Channel(events) }),
  examine: (segment: T.SegmentId, events: (message: T.JobEvent) => void): Promise<T.Examination> =>
    invoke("examine", { segment, events: new Channel(events) }),
  splitIntoTokens: (segment: T.SegmentId): Promise<Array<T.TokenSplit>> =>
    invoke("split_into_tokens", { segment }),
  contrast: (segment: T.SegmentId, concept: string, events: (message: T.JobEvent) => void): Promise<Array<T.Contrast>> =>
    invoke("contrast", { segment, concept, events: new Channel(events) }),
  noteOccurrences: (pair: [T.Language, T.Language], concept: string, events: (message: T.JobEvent) => void): Promise<Array<T.Occurrence>> =>
    invoke("note_occurrences", { pair, concept, events: new Channel(events) }),
  trainCulture: (pair: [T.Language, T.Language], path: string | null, events: (message: T.JobEvent) => void): Promise<T.CultureTraining> =>
    invoke("train_culture", { pair, path, events: new Channel(events) }),
  documents: (): Promise<Array<T.DocumentInfo>> =>
    invoke("documents"),
  lastEdited: (document: T.DocumentId): Promise<number | null> =>
    invoke("last_edited", { document }),
  pretranslate: (document: T.DocumentId): Promise<T.Pretranslated> =>
    invoke("pretranslate", { document }),
  changeAll: (document: T.DocumentId, numbers: Array<number>, action: T.BulkAction): Promise<T.BulkOutcome> =>
    invoke("change_all", { document, numbers, action }),
  documentPreview: (document: T.DocumentId, segment: number): Promise<Array<T.PreviewParagraph>> =>
    invoke("document_preview", { document, segment }),
  /** Prices the project, with new rates if any are given. Those are kept. */
  quote: (newRates: T.Rates | null): Promise<T.Quote> =>
    invoke("quote", { newRates }),
  exportQuote: (rates: T.Rates, path: string): Promise<void> =>
    invoke("export_quote", { rates, path }),
  exportBilingual: (documents: Array<T.DocumentId>, format: T.BilingualFormat, path: string): Promise<void> =>
    invoke("export_bilingual", { documents, format, path }),
  importReview: (path: string): Promise<T.ReviewImport> =>
    invoke("import_review", { path }),
  reviewChanges: (): Promise<Array<T.ReviewChange>> =>
    invoke("review_changes"),
  acceptChanges: (changes: Array<number>): Promise<Array<T.Segment>> =>
    invoke("accept_changes", { changes }),
  rejectChanges: (changes: Array<number>): Promise<void> =>
    invoke("reject_changes", { changes }),
  deliver: (folder: string): Promise<T.Delivered> =>
    invoke("deliver", { folder }),
  contents: (document: T.DocumentId): Promise<T.Contents> =>
    invoke("contents", { document }),
  save: (edit: T.Edit): Promise<T.Saved> =>
    invoke("save", { edit }),
  undo: (document: T.DocumentId): Promise<T.UndoOutcome> =>
    invoke("undo", { document }),
  redo: (document: T.DocumentId): Promise<T.UndoOutcome> =>
    invoke("redo", { document }),
  trace: (segment: T.SegmentId): Promise<T.Trace | null> =>
    invoke("trace", { segment }),
  /** Returns the group that the DQN would pick for a segment whose arm a bandit picked. */
  dqnView: (segment: T.SegmentId): Promise<T.Group | null> =>
    invoke("dqn_view", { segment }),
  history: (segment: T.SegmentId): Promise<Array<T.EditRecord>> =>
    invoke("history", { segment }),
  standings: (document: T.DocumentId): Promise<Array<T.Standing>> =>
    invoke("standings", { document }),
  export: (document: T.DocumentId, path: string): Promise<T.Exported> =>
    invoke("export", { document, path }),
  segments: (document: T.DocumentId, numbers: Array<number>): Promise<Array<T.Segment>> =>
    invoke("segments", { document, numbers }),
  select: (document: T.DocumentId, selection: T.SegmentSelection): Promise<Array<number>> =>
    invoke("select", { document, selection }),
  occurrences: (segment: T.SegmentId, query: T.Query): Promise<[Array<T.TextSpan>, Array<T.TextSpan>]> =>
    invoke("occurrences", { segment, query }),
  replace: (document: T.DocumentId, only: Array<T.SegmentId> | null, query: T.Query, replacement: string): Promise<Array<T.Segment>> =>
    invoke("replace", { document, only, query, replacement }),
  tidyPersian: (document: T.DocumentId, only: Array<T.SegmentId> | null): Promise<Array<T.Segment>> =>
    invoke("tidy_persian", { document, only }),
  split: (segment: T.SegmentId, at: number): Promise<void> =>
    invoke("split", { segment, at }),
  merge: (segment: T.SegmentId): Promise<void> =>
    invoke("merge", { segment }),
  lock: (segments: Array<T.SegmentId>, isLocked: boolean): Promise<Array<T.Segment>> =>
    invoke("lock", { segments, isLocked }),
  comments: (segment: T.SegmentId): Promise<Array<T.SegmentComment>> =>
    invoke("comments", { segment }),
  addComment: (segment: T.SegmentId, text: string): Promise<T.Segment> =>
    invoke("add_comment", { segment, text }),
  removeComment: (comment: number): Promise<T.Segment> =>
    invoke("remove_comment", { comment }),
  previewPrivacy: (document: T.DocumentId, settings: T.Settings, events: (message: T.JobEvent) => void): Promise<T.PrivacyPreview> =>
    invoke("preview_privacy", { document, settings, events: new Channel(events) }),
  setPseudonymize: (isOn: boolean): Promise<void> =>
    invoke("set_pseudonymize", { isOn }),
  privacyList: (): Promise<Array<[string, boolean]>> =>
    invoke("privacy_list"),
  setHidden: (text: string, isHidden: boolean | null): Promise<void> =>
    invoke("set_hidden", { text, isHidden }),
  offensiveWords: (language: T.Language): Promise<Array<[string, boolean]>> =>
    invoke("offensive_words", { language }),
  setOffensive: (language: T.Language, word: string, isOffensive: boolean): Promise<void> =>
    invoke("set_offensive", { language, word, isOffensive }),
  biasReport: (document: T.DocumentId, settings: T.Settings, limit: number, events: (message: T.JobEvent) => void): Promise<T.BiasReport> =>
    invoke("bias_report", { document, settings, limit, events: new Channel(events) }),
  /** Drafts a document, from the segment under the `cursor` on. `drafts` gets the segments of each round. */
  translate: (document: T.DocumentId, request: T.TranslateRequest, cursor: T.SegmentId, drafts: (message: Array<T.Segment>) => void, events: (message: T.JobEvent) => void): Promise<T.Summary> =>
    invoke("translate", { document, request, cursor, drafts: new Channel(drafts), events: new Channel(events) }),
  compare: (segment: T.SegmentId, arm: string, events: (message: T.JobEvent) => void): Promise<T.Trace> =>
    invoke("compare", { segment, arm, events: new Channel(events) }),
  complete: (segment: T.SegmentId, prefix: string): Promise<string | null> =>
    invoke("complete", { segment, prefix }),
  warmUp: (document: T.DocumentId, limit: number, settings: T.Settings, events: (message: T.JobEvent) => void): Promise<T.Summary> =>
    invoke("warm_up", { document, limit, settings, events: new Channel(events) }),
  trainModel: (request: T.TrainingRequest, events: (message: T.JobEvent) => void): Promise<T.Trained> =>
    invoke("train_model", { request, events: new Channel(events) }),
  /** The Lab is a program of its own, which lies beside this one. */
  openLab: (): Promise<void> =>
    invoke("open_lab"),
  cancel: (kind: T.JobKind): Promise<void> =>
    invoke("cancel", { kind }),
  focus: (segment: T.SegmentId): Promise<void> =>
    invoke("focus", { segment }),
  labelTurn: (sheet: T.Sheet, assignment: T.Assignment): Promise<T.Turn> =>
    invoke("label_turn", { sheet, assignment }),
  giveLabel: (sheet: T.Sheet, assignment: T.Assignment, answer: T.LabelAnswer): Promise<Array<T.Revealed>> =>
    invoke("give_label", { sheet, assignment, answer }),
  undoLabel: (sheet: T.Sheet, assignment: T.Assignment): Promise<T.Label | null> =>
    invoke("undo_label", { sheet, assignment }),
  shareLabels: (): Promise<void> =>
    invoke("share_labels"),
  exportBatch: (document: T.DocumentId, assignment: T.Assignment, limit: number, path: string): Promise<number> =>
    invoke("export_batch", { document, assignment, limit, path }),
  campaignProgress: (): Promise<Array<T.CampaignProgress>> =>
    invoke("campaign_progress"),
  createCampaign: (document: T.DocumentId, design: T.CampaignDesign, events: (message: T.JobEvent) => void): Promise<T.Campaign> =>
    invoke("create_campaign", { document, design, events: new Channel(events) }),
  exportCampaignBatch: (campaign: string, annotator: string, path: string): Promise<number> =>
    invoke("export_campaign_batch", { campaign, annotator, path }),
  mergeBatch: (path: string): Promise<T.Imported> =>
    invoke("merge_batch", { path }),
  importLabels: (pair: [T.Language, T.Language], path: string): Promise<T.Imported> =>
    invoke("import_labels", { pair, path }),
  exportLabels: (pair: [T.Language, T.Language], export_: T.LabelExport, path: string): Promise<void> =>
    invoke("export_labels", { pair, export: export_, path }),
  setWithdrawn: (pair: [T.Language, T.Language], label: string | null, annotator: string | null, isWithdrawn: boolean): Promise<number> =>
    invoke("set_withdrawn", { pair, label, annotator, isWithdrawn }),
  settle: (pair: [T.Language, T.Language], reviewer: string, source: string, text: string, score: number): Promise<void> =>
    invoke("settle", { pair, reviewer, source, text, score }),
  retrain: (pair: [T.Language, T.Language], events: (message: T.JobEvent) => void): Promise<T.Retrained> =>
    invoke("retrain", { pair, events: new Channel(events) }),
  undoRetraining: (pair: [T.Language, T.Language]): Promise<void> =>
    invoke("undo_retraining", { pair }),
  log: (filter: T.LogFilter, skip: number, limit: number): Promise<Array<T.LogEntry>> =>
    invoke("log", { filter, skip, limit }),
  logChoices: (): Promise<T.LogChoices> =>
    invoke("log_choices"),
  traceIn: (segment: T.SegmentId, session: T.SessionId): Promise<T.Trace | null> =>
    invoke("trace_in", { segment, session }),
  /** Writes the out-of-date drafts around `cursor` again, or with `everywhere` all such. Returns how many changed. */
  redraft: (document: T.DocumentId, cursor: T.SegmentId, everywhere: boolean, drafts: (message: Array<T.Segment>) => void): Promise<number> =>
    invoke("redraft", { document, cursor, everywhere, drafts: new Channel(drafts) }),
  /** Makes the newer draft that waits in a segment its target. */
  takeNewerDraft: (segment: T.SegmentId): Promise<T.Segment> =>
    invoke("take_newer_draft", { segment }),
  /** Returns the corrections in a segment that have been made before, and that the glossary lacks. */
  termOffers: (document: T.DocumentId, segment: T.SegmentId): Promise<Array<T.TermOffer>> =>
    invoke("term_offers", { document, segment }),
  /** Returns what the best model wrote for a segment without guidance. Null means that guidance changed nothing. */
  plainDraft: (segment: T.SegmentId): Promise<T.Candidate | null> =>
    invoke("plain_draft", { segment }),
  models: (pair: [T.Language, T.Language] | null): Promise<Array<T.Model>> =>
    invoke("models", { pair }),
  downloadModels: (names: Array<string>, events: (message: T.JobEvent) => void): Promise<void> =>
    invoke("download_models", { names, events: new Channel(events) }),
  addModel: (name: string, events: (message: T.JobEvent) => void): Promise<string> =>
    invoke("add_model", { name, events: new Channel(events) }),
  checkModel: (name: string, pair: [T.Language, T.Language] | null, events: (message: T.JobEvent) => void): Promise<Array<T.ModelCheck>> =>
    invoke("check_model", { name, pair, events: new Channel(events) }),
  machineReport: (events: (message: T.JobEvent) => void): Promise<string> =>
    invoke("machine_report", { events: new Channel(events) }),
  addServer: (server: T.Server): Promise<void> =>
    invoke("add_server", { server }),
  removeModel: (name: string): Promise<void> =>
    invoke("remove_model", { name }),
  matches: (segment: T.SegmentId): Promise<Array<T.MemoryMatch>> =>
    invoke("matches", { segment }),
  concordance: (pair: [T.Language, T.Language], text: string): Promise<Array<T.Concordance>> =>
    invoke("concordance", { pair, text }),
  importResource: (resource: T.Resource, pair: [T.Language, T.Language], path: string, encoding: T.Charset | null, isPrivate: boolean): Promise<T.Imported> =>
    invoke("import_resource", { resource, pair, path, encoding, isPrivate }),
  exportResource: (resource: T.Resource, pair: [T.Language, T.Language], path: string): Promise<void> =>
    invoke("export_resource", { resource, pair, path }),
  holdings: (resource: T.Resource, pair: [T.Language, T.Language]): Promise<Array<T.ImportedResource>> =>
    invoke("holdings", { resource, pair }),
  forget: (resource: T.Resource, pair: [T.Language, T.Language], name: string): Promise<void> =>
    invoke("forget", { resource, pair, name }),
  listEntries: (resource: T.Resource, pair: [T.Language, T.Language], text: string, limit: number): Promise<Array<T.LocatedEntry>> =>
    invoke("list_entries", { resource, pair, text, limit }),
  reviseEntry: (resource: T.Resource, pair: [T.Language, T.Language], source: string, target: string, revision: T.EntryRevision): Promise<void> =>
    invoke("revise_entry", { resource, pair, source, target, revision }),
  deleteUnit: (pair: [T.Language, T.Language], source: string, target: string): Promise<void> =>
    invoke("delete_unit", { pair, source, target }),
  searchTerms: (pair: [T.Language, T.Language], text: string): Promise<Array<T.Term>> =>
    invoke("search_terms", { pair, text }),
  addTerm: (pair: [T.Language, T.Language], term: T.Term, isPrivate: boolean): Promise<void> =>
    invoke("add_term", { pair, term, isPrivate }),
  removeTerm: (pair: [T.Language, T.Language], term: T.Term): Promise<boolean> =>
    invoke("remove_term", { pair, term }),
  termSharing: (pair: [T.Language, T.Language], term: T.Term): Promise<Array<T.SharedTerm>> =>
    invoke("term_sharing", { pair, term }),
  reportedCampaigns: (pair: [T.Language, T.Language]): Promise<Array<string>> =>
    invoke("reported_campaigns", { pair }),
  labelResults: (pair: [T.Language, T.Language], scope: T.ReportScope): Promise<T.LabelReport> =>
    invoke("label_results", { pair, scope }),
  /** Writes the whole report as HTML, or one of its tables. */
  exportResults: (pair: [T.Language, T.Language], scope: T.ReportScope, table: T.ReportTable | null, path: string): Promise<void> =>
    invoke("export_results", { pair, scope, table, path }),
  measured: (scorer: string, from: T.Language, to: T.Language): Promise<T.Measured | null> =>
    invoke("measured", { scorer, from, to }),
  optionalScorers: (pair: [T.Language, T.Language] | null): Promise<Array<T.Model>> =>
    invoke("optional_scorers", { pair }),
  scoreReport: (document: T.DocumentId): Promise<T.ScoreReport> =>
    invoke("score_report", { document }),
  scoreAgainst: (document: T.DocumentId, path: string): Promise<Array<T.Figure>> =>
    invoke("score_against", { document, path }),
  trainRewardModel: (document: T.DocumentId, events: (message: T.JobEvent) => void): Promise<T.RewardTraining> =>
    invoke("train_reward_model", { document, events: new Channel(events) }),
  startup: (): Promise<T.Startup> =>
    invoke("startup"),
  savePreferences: (preferences: T.Preferences): Promise<T.Preferences> =>
    invoke("save_preferences", { preferences }),
  /** The translation of the window's text that the user has chosen. `null` means English. */
  interfaceTranslation: (): Promise<T.Interface | null> =>
    invoke("interface_translation"),
  /** Keeps a copy of a translated message file, which the window shows when it is next loaded. */
  setInterfaceTranslation: (path: string, language: T.Language): Promise<void> =>
    invoke("set_interface_translation", { path, language }),
  removeInterfaceTranslation: (): Promise<void> =>
    invoke("remove_interface_translation"),
  /** Writes the window's English messages to a JSON file. */
  saveMessages: (path: string): Promise<void> =>
    invoke("save_messages", { path }),
  language: (tag: string): Promise<T.LanguageInfo> =>
    invoke("language", { tag }),
  recentProjects: (): Promise<Array<T.RecentProject>> =>
    invoke("recent_projects"),
  forgetProject: (path: string): Promise<void> =>
    invoke("forget_project", { path }),
  deleteProject: (path: string): Promise<void> =>
    invoke("delete_project", { path }),
  takeOpenedFiles: (): Promise<Array<string>> =>
    invoke("take_opened_files"),
  sample: (): Promise<T.Sample> =>
    invoke("sample"),
  /** Says what is wrong with a file before the user has filled in a form for it. */
  checkSource: (path: string): Promise<void> =>
    invoke("check_source", { path }),
  previewEncodings: (path: string): Promise<Array<T.EncodingPreview>> =>
    invoke("preview_encodings", { path }),
  /** Without `joins_project`, the first file gets a project of its own. */
  import: (intake: T.Intake, joinsProject: boolean): Promise<T.ImportOutcome> =>
    invoke("import", { intake, joinsProject }),
  /** Returns the documents that are left. */
  removeDocument: (document: T.DocumentId): Promise<Array<T.DocumentInfo>> =>
    invoke("remove_document", { document }),
  openProject: (path: string): Promise<T.Opened> =>
    invoke("open_project", { path }),
  closeProject: (): Promise<void> =>
    invoke("close_project"),
};
