//! A gzip file of any number of members, as `gzip -d` reads it.

use std::io::{self, BufRead, Read};

use flate2::bufread::GzDecoder;

/// Unlike flate2's own reader, it passes over the zeros with which tapes and `dd` pad a file.
pub struct Members<R> {
    /// Nothing while a member is being read.
    between: Option<R>,
    member: Option<GzDecoder<R>>,
}

impl<R: BufRead> Members<R> {
    pub fn new(packed: R) -> Self {
        Self { between: Some(packed), member: None }
    }
}

impl<R: BufRead> Read for Members<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            if let Some(member) = &mut self.member {
                match member.read(buffer)? {
                    0 if !buffer.is_empty() => self.between = self.member.take().map(GzDecoder::into_inner),
                    length => return Ok(length),
                }
            }
            let Some(packed) = &mut self.between else { return Ok(0) };
            let ahead = packed.fill_buf()?;
            match ahead.iter().take_while(|&&byte| byte == 0).count() {
                0 if ahead.is_empty() => return Ok(0),
                0 => self.member = self.between.take().map(GzDecoder::new),
                zeros => packed.consume(zeros),
            }
        }
    }
}
