//! Random numbers that are the same natively and in wasm, in streams that do not disturb each other.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

/// Names a stream. Each thing that is drawn has its own, so changing one leaves the rest as they were.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seed(pub u64);

impl Seed {
    pub fn at(self, index: usize) -> Self {
        Self(self.dice().0.next_u64().wrapping_add(index as u64))
    }

    pub fn of(self, name: &str) -> Self {
        // FNV-1a
        let start = self.dice().0.next_u64();
        Self(name.bytes().fold(start, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)))
    }

    #[inline(never)]
    pub fn dice(self) -> Dice {
        Dice(Xoshiro256PlusPlus::seed_from_u64(self.0))
    }
}

pub struct Dice(Xoshiro256PlusPlus);

impl Dice {
    /// From 0 up to 1, which it never is.
    #[inline(never)]
    pub fn fraction(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1_u64 << 53) as f64
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get((self.fraction() * items.len() as f64) as usize)
    }

    /// With a mean of 1.
    pub fn exponential(&mut self) -> f64 {
        -libm::log(1.0 - self.fraction())
    }

    /// With a mean of 0 and a deviation of 1, by Marsaglia's polar method.
    pub fn normal(&mut self) -> f64 {
        loop {
            let (x, y) = (2.0 * self.fraction() - 1.0, 2.0 * self.fraction() - 1.0);
            let square = x * x + y * y;
            if square > 0.0 && square < 1.0 {
                return x * (-2.0 * libm::log(square) / square).sqrt();
            }
        }
    }
}
