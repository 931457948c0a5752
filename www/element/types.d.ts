/** The text of a file, or the file itself. */
export type Source = File | Blob | string;

export type ModelName =
  | "incremental"
  | "markov"
  | "logistic"
  | "shapley"
  | "markov-odds"
  | "markov-ensemble"
  | "last-touch"
  | "first-touch"
  | "last-non-direct"
  | "linear"
  | "position"
  | "time-decay";

export type Penalty = "l1" | "l2" | "none";
export type Sampling = "none" | "undersample" | "smote" | "bagging";
export type Metric = "conversions" | "value";

export type Role =
  | "user"
  | "journey"
  | "session"
  | "time"
  | "position"
  | "channel"
  | "source"
  | "medium"
  | "interaction"
  | "conversion"
  | "conversion-id"
  | "conversion-time"
  | "value"
  | "path"
  | "nulls"
  | "step"
  | "count"
  | "spend"
  | "feature"
  | "ignore";

export interface Filter {
  column: string;
  values?: string[];
  min?: number | null;
  max?: number | null;
  exclude?: boolean;
}

/** Dates are written `2026-01-31`. */
export interface Segment {
  name: string;
  from?: string | null;
  to?: string | null;
  filters?: Filter[];
}

/** The same document as the command line's `--settings`. An unknown key is an error. */
export interface Settings {
  format?: 1;
  seed?: number;
  input?: {
    columns?: Record<string, Role>;
    date_order?: "day-first" | "month-first" | null;
    decimal_mark?: "point" | "comma" | null;
    path_separator?: string | null;
    conversion_values?: string[] | null;
    accept_set_aside?: boolean;
  };
  rules?: Omit<Segment, "name"> & {
    lookback_days?: number | null;
    timeout_days?: number | null;
    drop_direct?: boolean;
    collapse_repeats?: boolean;
    group_channels?: boolean;
    rename?: Record<string, string>;
    exclude?: string[];
    pool_below?: number | null;
  };
  models?: ModelName[] | null;
  markov?: { order?: 1 | 2 | 3 | 4 | 5 | 6 | "auto" };
  ensemble?: { features?: string[] | null };
  logistic?: {
    penalty?: Penalty;
    c?: number | "auto";
    sampling?: Sampling;
    unit?: "auto" | "journey" | "user";
    split_types?: boolean;
  };
  position?: { first?: number; last?: number };
  time_decay?: { half_life_days?: number };
  validation?: "off" | "folds" | "grid";
  threshold?: number | null;
  intervals?: boolean;
  remove?: string[];
  compare?: [Segment, Segment] | null;
  budget?: {
    spend?: Record<string, number>;
    pairs?: Record<string, string>;
    elasticity?: number;
    max_change?: number;
    total?: number | null;
    locked?: string[];
    model?: ModelName | null;
    metric?: Metric | null;
  };
}

export interface Amount {
  conversions: number;
  value: number;
}

/** `conversions` and `value` are the input's totals, with the unattributed included. */
export interface DataSummary extends Amount {
  channels: string[];
  unattributed: Amount;
  journeys: number;
  nulls: number;
  touches: number;
  period: [string, string] | null;
  currency: string | null;
  ledger: Amount & { rows: number; entries: LedgerEntry[]; warning: string | null };
  notices: string[];
  [detail: string]: unknown;
}

export interface LedgerEntry extends Amount {
  fate: "used" | "merged" | "unattributed" | "set-aside" | "filtered" | "not-data";
  reason: string;
  rows: number;
  lines: { file: string; line: number }[];
}

export interface ChannelCredit extends Amount {
  channel: string;
  /** 90%, for sampling noise only. */
  interval?: [number, number];
  value_interval?: [number, number];
  removal_effect?: number;
  value_removal_effect?: number;
  lift?: number;
  value_lift?: number;
  spend?: number;
  cost_per_conversion?: number;
  roas?: number;
  roas_interval?: [number, number];
}

/** Has either `unavailable`, the reason why the data cannot support the model, or `channels`. */
export interface ModelResult {
  title: string;
  description: string;
  unavailable?: string;
  channels?: ChannelCredit[];
  baseline?: Amount;
  notes?: string[];
  [detail: string]: unknown;
}

export interface Scores {
  roc_auc: number;
  pr_auc: number;
  log_loss: number;
  variability: number | null;
  [detail: string]: unknown;
}

export interface Budget {
  model: ModelName | null;
  metric: Metric;
  advice: string;
  assumption: string;
  channels: { channel: string; advice: "raise" | "cut" | "hold"; spend: number; new_spend: number }[];
  expected_gain: number;
  [detail: string]: unknown;
}

export interface Report {
  format: 1;
  data: DataSummary;
  recommended: ModelName | null;
  recommendation: string;
  findings: { kind: string; text: string; channels: string[] }[];
  models: Partial<Record<ModelName, ModelResult>>;
  validation: {
    signal: boolean | null;
    models: Partial<Record<ModelName, Scores>>;
    grid: (Scores & { sampling: Sampling; penalty: Penalty })[];
    [detail: string]: unknown;
  };
  what_if?: { removed: string[]; lost: Partial<Record<ModelName, Amount>> };
  budget?: Budget;
  settings: Settings;
  [detail: string]: unknown;
}

export interface Progress {
  stage: "reading" | "journeys" | "models" | "validation" | "intervals" | "export";
  /** Of this stage, from 0 to 1. */
  fraction: number;
}

export interface PathCreditError extends Error {
  kind: "input" | "question" | "set-aside" | "limit" | "settings" | "cancelled" | "platform";
  file?: string;
  line?: number;
}

export interface PathCreditEvents {
  progress: CustomEvent<Progress>;
  result: CustomEvent<Report>;
  error: CustomEvent<PathCreditError>;
}

export interface PathCreditMethods {
  /** Reads the files and fits nothing. Rejects with a `PathCreditError`. */
  load(files: Source | Iterable<Source>, settings?: Settings): Promise<DataSummary>;
  /** Fits the models, shows the results and resolves to the report. Rejects with a `PathCreditError`. */
  run(settings?: Settings): Promise<Report>;
  /** Stops the work in flight, which rejects with the kind "cancelled". */
  cancel(): void;
}

export type PathCreditElement = PathCreditMethods & {
  addEventListener<Type extends keyof PathCreditEvents>(
    type: Type,
    listener: (event: PathCreditEvents[Type]) => void,
    options?: boolean | AddEventListenerOptions,
  ): void;
} & HTMLElement;

declare global {
  interface HTMLElementTagNameMap {
    "path-credit": PathCreditElement;
  }
}
