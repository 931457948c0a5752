//! Small codes for byte strings, in the order in which they are first seen.

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use serde::{Deserialize, Serialize};
use std::hash::{BuildHasher, Hasher};

/// Byte strings, stored end to end.
#[derive(Default, Serialize, Deserialize)]
pub struct Keys {
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
    ends: Vec<u32>,
}

impl Keys {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn total_bytes(&self) -> usize {
        self.bytes.len()
    }

    #[inline]
    pub fn get(&self, code: usize) -> &[u8] {
        let start = code.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.bytes[start as usize..self.ends[code] as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.len()).map(|code| self.get(code))
    }

    pub fn push(&mut self, key: &[u8]) -> usize {
        self.bytes.extend_from_slice(key);
        self.ends.push(self.bytes.len() as u32);
        self.len() - 1
    }
}

#[derive(Default)]
pub struct Dictionary {
    pub keys: Keys,
    codes: HashTable<u32>,
    hasher: RandomState,
}

impl Dictionary {
    /// A key that is new gets the number of keys so far.
    #[inline]
    pub fn code(&mut self, key: &[u8]) -> usize {
        let hash = hash(&self.hasher, key);
        match self.codes.find(hash, |&code| self.keys.get(code as usize) == key) {
            Some(&code) => code as usize,
            None => self.insert(hash, key),
        }
    }

    fn insert(&mut self, key_hash: u64, key: &[u8]) -> usize {
        let code = self.keys.push(key);
        self.codes.insert_unique(key_hash, code as u32, |&code| hash(&self.hasher, self.keys.get(code as usize)));
        code
    }
}

#[inline]
fn hash(state: &RandomState, key: &[u8]) -> u64 {
    let mut hasher = state.build_hasher();
    hasher.write(key);
    hasher.finish()
}
