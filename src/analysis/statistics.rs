//! The figures that a comparison reports for each method, whatever they are then written as.

use super::{Comparison, Series, Stats};

/// The boards that one line of a report covers: a series, whole or at one depth.
pub struct Cohort<'a> {
    series: &'a Series,
    depth: Option<u32>,
    stats: Stats,
}

#[derive(Clone)]
pub enum Quantity {
    Name(String),
    Count(u64),
    Real(f64),
    Share(f64),
    Nanoseconds(f64),
}

/// When a statistic is worth a person's attention. Programs get them all.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Relevance {
    UnlessEmpty,
    IfNotAll(u8),
    WithEstimates,
    Never,
}

pub struct Statistic {
    /// For programs.
    pub name: &'static str,
    /// For people.
    pub title: &'static str,
    relevance: Relevance,
    pub of: fn(&Cohort<'_>) -> Option<Quantity>,
}

use Quantity::{Count, Name, Nanoseconds, Real, Share};
use Relevance::{IfNotAll, Never, UnlessEmpty, WithEstimates};

pub const STATISTICS: &[Statistic] = &[
    Statistic {
        name: "algorithm",
        title: "algorithm",
        relevance: UnlessEmpty,
        of: |cohort| {
            cohort
                .series
                .is_method()
                .then(|| Name(cohort.series.algorithm.clone()))
        },
    },
    Statistic {
        name: "heuristic",
        title: "heuristic",
        relevance: UnlessEmpty,
        of: |cohort| {
            Some(cohort.series.heuristic.clone())
                .filter(|name| !name.is_empty())
                .map(Name)
        },
    },
    Statistic {
        name: "depth",
        title: "depth",
        relevance: UnlessEmpty,
        of: |cohort| cohort.depth.map(|depth| Count(depth.into())),
    },
    Statistic {
        name: "boards",
        title: "boards",
        relevance: UnlessEmpty,
        of: |cohort| Some(Count(cohort.stats.boards)),
    },
    Statistic {
        name: "solved",
        title: "solved",
        relevance: Never,
        of: |cohort| {
            cohort
                .series
                .is_method()
                .then_some(Count(cohort.stats.solved))
        },
    },
    Statistic {
        name: "limits",
        title: "limit",
        relevance: IfNotAll(0),
        of: |cohort| {
            cohort
                .series
                .is_method()
                .then_some(Count(cohort.stats.boards - cohort.stats.solved))
        },
    },
    Statistic {
        name: "mean_length",
        title: "length",
        relevance: UnlessEmpty,
        of: |cohort| cohort.stats.length.get().map(Real),
    },
    Statistic {
        name: "length_ratio",
        title: "of shortest",
        relevance: IfNotAll(1),
        of: |cohort| cohort.stats.stretch.get().map(Share),
    },
    Statistic {
        name: "mean_initial_h",
        title: "h",
        relevance: UnlessEmpty,
        of: |cohort| cohort.stats.estimate.get().map(Real),
    },
    Statistic {
        name: "h_share",
        title: "of true",
        relevance: UnlessEmpty,
        of: |cohort| cohort.stats.estimate_share.get().map(Share),
    },
    Statistic {
        name: "mean_error",
        title: "error",
        relevance: WithEstimates,
        of: |cohort| cohort.stats.error.get().map(Real),
    },
    Statistic {
        name: "overestimates",
        title: "over",
        relevance: WithEstimates,
        of: |cohort| {
            cohort
                .stats
                .worst
                .map(|_| Count(cohort.stats.overestimates))
        },
    },
    Statistic {
        name: "worst_error",
        title: "worst",
        relevance: WithEstimates,
        of: |cohort| cohort.stats.worst.map(|(error, _)| Real(error)),
    },
    Statistic {
        name: "worst_row",
        title: "at row",
        relevance: WithEstimates,
        of: |cohort| cohort.stats.worst.map(|(_, row)| Count(row)),
    },
    Statistic {
        name: "mean_expanded",
        title: "expanded",
        relevance: UnlessEmpty,
        of: |cohort| cohort.stats.expanded.get().map(Real),
    },
    Statistic {
        name: "median_expanded",
        title: "median",
        relevance: UnlessEmpty,
        of: |cohort| cohort.stats.spread.quantile(0.5).map(Real),
    },
    Statistic {
        name: "max_expanded",
        title: "max",
        relevance: UnlessEmpty,
        of: |cohort| cohort.stats.most_expanded.map(Count),
    },
    Statistic {
        name: "mean_generated",
        title: "generated",
        relevance: UnlessEmpty,
        of: |cohort| cohort.stats.generated.get().map(Real),
    },
    Statistic {
        name: "branching_factor",
        title: "b*",
        relevance: UnlessEmpty,
        of: |cohort| cohort.stats.branching.get().map(Real),
    },
    Statistic {
        name: "mean_time_ns",
        title: "time",
        relevance: UnlessEmpty,
        of: |cohort| cohort.stats.time_ns.get().map(Nanoseconds),
    },
    Statistic {
        name: "total_time_ns",
        title: "total time",
        relevance: Never,
        of: |cohort| {
            cohort
                .series
                .is_method()
                .then_some(Count(cohort.stats.total_time_ns))
        },
    },
];

impl Comparison {
    /// One for each series, or for each series and depth.
    pub fn cohorts(&self, by_depth: bool) -> Vec<Cohort<'_>> {
        let mut cohorts = Vec::new();
        for series in &self.series {
            let cohort = |depth, stats| Cohort {
                series,
                depth,
                stats,
            };
            if by_depth {
                let depths = series.by_depth.iter();
                cohorts.extend(depths.map(|(&depth, stats)| cohort(depth, stats.clone())));
            } else {
                cohorts.push(cohort(None, series.overall()));
            }
        }
        cohorts
    }
}

impl Statistic {
    /// Whether it says anything about these cohorts of the comparison.
    pub fn is_relevant(&self, comparison: &Comparison, cohorts: &[Cohort<'_>]) -> bool {
        let mut values = cohorts.iter().filter_map(self.of);
        values.any(|value| match self.relevance {
            UnlessEmpty => true,
            IfNotAll(usual) => !value.is(usual),
            WithEstimates => comparison.series.iter().any(|series| !series.is_method()),
            Never => false,
        })
    }
}

impl Quantity {
    fn is(&self, usual: u8) -> bool {
        match *self {
            Count(count) => count == u64::from(usual),
            Share(share) => share == f64::from(usual),
            _ => false,
        }
    }
}
