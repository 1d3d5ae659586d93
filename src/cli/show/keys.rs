//! The keys that steer `show --play`. Only a Unix terminal has them.

use std::time::Duration;

#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(unix), allow(dead_code))]
pub enum Key {
    Pause,
    Forwards,
    Back,
    Quit,
}

#[cfg(unix)]
pub use self::unix::Keyboard;

#[cfg(unix)]
mod unix {
    use std::{fs::File, io::Read};

    use rustix::{
        event::{PollFd, PollFlags, Timespec, poll},
        process::getpgrp,
        termios::{self, LocalModes, OptionalActions, Termios},
    };

    use super::{Duration, Key};

    /// The terminal, which passes on each key unseen and at once until this is dropped. Ctrl-C
    /// still sends its signal.
    pub struct Keyboard {
        terminal: File,
        before: Termios,
        escape: Escape,
    }

    /// How much of an escape sequence has come. An arrow is an escape, `[` or `O`, any parameters
    /// and a letter.
    #[derive(Clone, Copy, PartialEq)]
    enum Escape {
        None,
        Begun,
        AwaitsLetter,
    }

    impl Keyboard {
        /// `None` if there is no terminal, or if this is a background job, which it would stop.
        pub fn open() -> Option<Self> {
            let terminal = File::open("/dev/tty").ok()?;
            (termios::tcgetpgrp(&terminal).ok()? == getpgrp()).then_some(())?;
            let before = termios::tcgetattr(&terminal).ok()?;
            let mut modes = before.clone();
            modes.local_modes -= LocalModes::ICANON | LocalModes::ECHO;
            termios::tcsetattr(&terminal, OptionalActions::Now, &modes).ok()?;
            Some(Self {
                terminal,
                before,
                escape: Escape::None,
            })
        }

        /// The next key, if one that has a meaning comes within `time`.
        pub fn wait(&mut self, time: Duration) -> Option<Key> {
            let mut watched = [PollFd::new(&self.terminal, PollFlags::IN)];
            let time = Timespec::try_from(time).ok()?;
            poll(&mut watched, Some(&time))
                .ok()
                .filter(|&ready| ready > 0)?;
            let mut byte = [0];
            let Ok(1) = self.terminal.read(&mut byte) else {
                return Some(Key::Quit);
            };
            let is_in_a_sequence = self.escape == Escape::AwaitsLetter;
            self.escape = match (self.escape, byte[0]) {
                (_, 0x1b) => Escape::Begun,
                (Escape::Begun, b'[' | b'O') | (Escape::AwaitsLetter, b'0'..=b'9' | b';') => {
                    Escape::AwaitsLetter
                }
                _ => Escape::None,
            };
            match (is_in_a_sequence, byte[0]) {
                (false, b' ') => Some(Key::Pause),
                (false, b'l') | (true, b'C') => Some(Key::Forwards),
                (false, b'h') | (true, b'D') => Some(Key::Back),
                (false, b'q') => Some(Key::Quit),
                _ => None,
            }
        }
    }

    impl Drop for Keyboard {
        fn drop(&mut self) {
            // A terminal that has gone needs no modes.
            let _ = termios::tcsetattr(&self.terminal, OptionalActions::Now, &self.before);
        }
    }
}

#[cfg(not(unix))]
pub enum Keyboard {}

#[cfg(not(unix))]
impl Keyboard {
    pub fn open() -> Option<Self> {
        None
    }

    pub fn wait(&mut self, _: Duration) -> Option<Key> {
        match *self {}
    }
}
