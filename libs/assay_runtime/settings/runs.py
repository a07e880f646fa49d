"""How runs are scheduled, judged for progress, and kept."""

from assay_runtime.settings.section import Count, Seconds, Section

_DAY = 86400


class RunSettings(Section):
    # Runs that one replica drives at once. Higher costs memory and provider rate; lower makes runs queue.
    capacity: Count = 256
    # Queued runs, over all replicas, past which StartRun is refused.
    queue: Count = 10_000
    # How long a dead replica's runs wait. Too low, and a busy replica loses runs that it is still driving.
    lease: Seconds = 6
    # Takeovers in a row with no step between them, after which a run is failed.
    takeovers: Count = 8
    # How long a run waits for an outside agent's next call.
    idle: Seconds = 3600


class Thresholds(Section):
    """Counted since the last material event. Reaching any one is enough."""

    turns: Count
    compactions: Count
    time: Seconds


class WarningThresholds(Thresholds):
    turns: Count = 4
    compactions: Count = 1
    time: Seconds = 90


class StallThresholds(Thresholds):
    turns: Count = 8
    compactions: Count = 2
    time: Seconds = 240


class ProgressSettings(Section):
    warning: WarningThresholds = WarningThresholds()
    stalled: StallThresholds = StallThresholds()


class RetentionSettings(Section):
    # Finished runs, their artifacts, and snapshots that no unfinished run uses.
    runs: Seconds = 30 * _DAY
    audit: Seconds = 400 * _DAY
