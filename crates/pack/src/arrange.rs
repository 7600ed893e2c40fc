//! Puts a module's functions in an order that compresses well. Gzip looks back only 32 kB, so it pays to have
//! functions that look alike, such as the copies of a generic one, side by side.

use std::collections::{HashMap, VecDeque};
use std::convert::Infallible;

use anyhow::Result;
use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, Module};
use wasmparser::{CodeSectionReader, FunctionSectionReader, Parser, Payload, TypeRef};

/// Functions are compared by their runs of this many bytes.
const PHRASE_BYTES: usize = 6;
/// A phrase that more functions have is always within gzip's reach.
const MOST_USERS: usize = 60;
/// Less than gzip's window, since the next function must fit into that too.
const WINDOW_BYTES: usize = 20_000;

pub fn arranged(wasm: &[u8]) -> Result<Vec<u8>> {
    let (mut imported, mut bodies) = (0, Vec::new());
    for payload in Parser::new(0).parse_all(wasm) {
        match payload? {
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    imported += u32::from(matches!(import?.ty, TypeRef::Func(_)));
                }
            }
            Payload::CodeSectionEntry(body) => bodies.push(body.as_bytes()),
            _ => {}
        }
    }
    let order = by_likeness(&bodies);
    let mut new_index: Vec<u32> = (0..imported + order.len() as u32).collect();
    for (place, &function) in (imported..).zip(&order) {
        new_index[imported as usize + function] = place;
    }
    let mut module = Module::new();
    Reorder { order, new_index }.parse_core_module(&mut module, Parser::new(0), wasm)?;
    Ok(module.finish())
}

/// Each function is the one that, for its size, shares most phrases with those just before it.
fn by_likeness(bodies: &[&[u8]]) -> Vec<usize> {
    let Phrases { users, of_function } = Phrases::of(bodies);
    let mut in_window = vec![0_u32; users.len()];
    let mut shared = vec![0_i64; bodies.len()];
    let (mut window, mut window_bytes) = (VecDeque::new(), 0);
    let (mut left, mut order): (Vec<usize>, _) = ((0..bodies.len()).collect(), Vec::new());
    let likeness = |shared: &[i64], function: usize| (shared[function] << 16) / (bodies[function].len() as i64 + 20);
    while let Some(best) = (0..left.len()).max_by_key(|&at| likeness(&shared, left[at])) {
        let next = left.swap_remove(best);
        order.push(next);
        window.push_back(next);
        window_bytes += bodies[next].len();
        for &phrase in &of_function[next] {
            in_window[phrase] += 1;
            if in_window[phrase] == 1 {
                users[phrase].iter().for_each(|&user| shared[user] += 1);
            }
        }
        while let Some(oldest) = window.pop_front_if(|oldest| window_bytes > WINDOW_BYTES && *oldest != next) {
            window_bytes -= bodies[oldest].len();
            for &phrase in &of_function[oldest] {
                in_window[phrase] -= 1;
                if in_window[phrase] == 0 {
                    users[phrase].iter().for_each(|&user| shared[user] -= 1);
                }
            }
        }
    }
    order
}

/// The phrases that tell functions apart, by number.
struct Phrases {
    users: Vec<Vec<usize>>,
    of_function: Vec<Vec<usize>>,
}

impl Phrases {
    fn of(bodies: &[&[u8]]) -> Self {
        let (mut numbers, mut users) = (HashMap::new(), Vec::<Vec<usize>>::new());
        for (function, body) in bodies.iter().enumerate() {
            for phrase in body.windows(PHRASE_BYTES) {
                let number = *numbers.entry(phrase).or_insert_with(|| {
                    users.push(Vec::new());
                    users.len() - 1
                });
                if users[number].last() != Some(&function) {
                    users[number].push(function);
                }
            }
        }
        users.retain(|users| (2..MOST_USERS).contains(&users.len()));
        let mut of_function = vec![Vec::new(); bodies.len()];
        for (phrase, users) in users.iter().enumerate() {
            users.iter().for_each(|&user| of_function[user].push(phrase));
        }
        Self { users, of_function }
    }
}

struct Reorder {
    order: Vec<usize>,
    new_index: Vec<u32>,
}

impl Reencode for Reorder {
    type Error = Infallible;

    fn function_index(&mut self, function: u32) -> Result<u32, Error> {
        Ok(self.new_index[function as usize])
    }

    fn parse_function_section(&mut self, out: &mut FunctionSection, read: FunctionSectionReader) -> Result<(), Error> {
        let types = read.into_iter().collect::<Result<Vec<_>, _>>()?;
        for &function in &self.order {
            out.function(types[function]);
        }
        Ok(())
    }

    fn parse_code_section(&mut self, out: &mut CodeSection, read: CodeSectionReader) -> Result<(), Error> {
        let bodies = read.into_iter().collect::<Result<Vec<_>, _>>()?;
        self.order.clone().into_iter().try_for_each(|function| self.parse_function_body(out, bodies[function].clone()))
    }
}

#[cfg(test)]
mod tests {
    use super::by_likeness;

    #[test]
    fn functions_that_look_alike_end_up_side_by_side() {
        let order = by_likeness(&[b"a tree of nodes", b"sorting by rank", b"a tree of queues", b"sorting by name"]);
        assert_eq!(order, [3, 1, 2, 0]);
    }
}
