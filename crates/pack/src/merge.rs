//! Makes one module of several parts. They reach each other, and the first file, only through the table and the memory
//! that they import, so merging is a matter of renumbering.

use std::convert::Infallible;

use anyhow::{Result, bail};
use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, DataSection, ElementSection, FunctionSection, ImportSection, Module, TypeSection};
use wasmparser::{DataKind, Parser, Payload, TypeRef};

pub fn merged(modules: &[Vec<u8>]) -> Result<Vec<u8>> {
    let (mut types, mut imports, mut functions) = (TypeSection::new(), ImportSection::new(), FunctionSection::new());
    let (mut elements, mut code, mut data) = (ElementSection::new(), CodeSection::new(), DataSection::new());
    let (mut imported, mut globals) = (Vec::new(), Vec::new());
    for wasm in modules {
        let mut renumber = Renumber { first_function: functions.len(), globals: Vec::new() };
        for payload in Parser::new(0).parse_all(wasm) {
            match payload? {
                // wasm-split gives every part all the types.
                Payload::TypeSection(read) if types.is_empty() => renumber.parse_type_section(&mut types, read)?,
                Payload::ImportSection(read) => {
                    for import in read.into_imports() {
                        let import = import?;
                        let is_new = !imported.contains(&import.name);
                        match import.ty {
                            TypeRef::Global(_) => {
                                globals.extend(is_new.then_some(import.name));
                                let index = globals.iter().position(|&name| name == import.name);
                                renumber.globals.extend(index.map(|index| index as u32));
                            }
                            TypeRef::Table(_) | TypeRef::Memory(_) => {}
                            _ => bail!("a part imports {}, which cannot be merged", import.name),
                        }
                        if is_new {
                            imported.push(import.name);
                            imports.import(import.module, import.name, renumber.entity_type(import.ty)?);
                        }
                    }
                }
                Payload::FunctionSection(read) => renumber.parse_function_section(&mut functions, read)?,
                Payload::ElementSection(read) => renumber.parse_element_section(&mut elements, read)?,
                Payload::CodeSectionEntry(body) => renumber.parse_function_body(&mut code, body)?,
                Payload::DataSection(read) => {
                    for segment in read {
                        match segment? {
                            segment if segment.data.is_empty() => {}
                            segment if matches!(segment.kind, DataKind::Passive) => bail!("a part has passive data"),
                            segment => renumber.parse_data(&mut data, segment)?,
                        }
                    }
                }
                Payload::GlobalSection(read) if read.count() > 0 => bail!("a part has globals of its own"),
                _ => {}
            }
        }
    }
    let mut module = Module::new();
    module.section(&types).section(&imports).section(&functions).section(&elements).section(&code).section(&data);
    let module = module.finish();
    wasmparser::validate(&module)?;
    Ok(module)
}

struct Renumber {
    first_function: u32,
    globals: Vec<u32>,
}

impl Reencode for Renumber {
    type Error = Infallible;

    fn function_index(&mut self, function: u32) -> Result<u32, Error> {
        Ok(self.first_function + function)
    }

    fn global_index(&mut self, global: u32) -> Result<u32, Error> {
        Ok(self.globals[global as usize])
    }
}
