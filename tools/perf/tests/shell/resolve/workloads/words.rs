// SPDX-License-Identifier: GPL-2.0
//! Ordinary Rust: iterators, formatting, sorting and maps, most of it inlined.
use std::collections::{BTreeMap, HashMap};

#[inline(always)]
fn scramble(n: u64) -> u64 {
    n.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48
}

#[inline(never)]
fn count_words(round: u64) -> usize {
    let mut words: Vec<String> = (0..20000).map(|n| format!("{:x}", scramble(n + round))).collect();
    let mut counts: HashMap<&str, usize> = HashMap::new();

    words.sort();
    for word in &words {
        *counts.entry(word).or_default() += 1;
    }
    counts.into_iter().collect::<BTreeMap<_, _>>().len()
}

fn main() {
    let rounds = std::env::args().nth(1).map_or(30, |arg| arg.parse().unwrap());

    for round in 0..rounds {
        assert!(count_words(round) > 0);
    }
}
