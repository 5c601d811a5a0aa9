//! Reads a deflated stream.
//!
//! flate2's default back end takes seconds over a megabyte of empty blocks, and its other one would
//! be switched on for the whole of the host's program.

use std::io::{self, BufRead, BufReader, ErrorKind, Read};

use zlib_rs::{Inflate, InflateFlush, Status};

pub(super) struct Inflater<R> {
    packed: BufReader<R>,
    state: Inflate,
    has_ended: bool,
}

impl<R: Read> Inflater<R> {
    pub(super) fn new(packed: R) -> Self {
        const WINDOW_BITS: u8 = 15;
        Self {
            packed: BufReader::new(packed),
            state: Inflate::new(false, WINDOW_BITS),
            has_ended: false,
        }
    }
}

impl<R: Read> Read for Inflater<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let damaged = || io::Error::new(ErrorKind::InvalidData, "its compressed data is damaged");
        while !self.has_ended && !out.is_empty() {
            let (taken, given) = (self.state.total_in(), self.state.total_out());
            let status = self.state.decompress(self.packed.fill_buf()?, out, InflateFlush::NoFlush);
            self.has_ended = status.map_err(|_| damaged())? == Status::StreamEnd;
            let (taken, given) = (self.state.total_in() - taken, self.state.total_out() - given);
            self.packed.consume(taken as usize);
            if given > 0 {
                return Ok(given as usize);
            }
            if taken == 0 && !self.has_ended {
                return Err(damaged());
            }
        }
        Ok(0)
    }
}
