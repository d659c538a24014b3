//! A Gomocup engine with a fault of your choice, for testing match runners: `faulty_engine [FAULT [ARGUMENT]]`.
//!
//! Apart from its fault it plays the first empty point, row by row. It needs only the standard library.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::process::{self, Command};
use std::time::Duration;
use std::{env, hint, thread};

struct Engine {
    fault: String,
    argument: String,
    size: (usize, usize),
    stones: Vec<(usize, usize)>,
    /// Requests for a move in this game.
    requests: usize,
    is_in_swap2: bool,
}

fn main() -> io::Result<()> {
    let [fault, argument] = [1, 2].map(|index| env::args().nth(index).unwrap_or_default());
    match fault.as_str() {
        "banner" => println!("Welcome!\n\n1,000,000 positions loaded\nERROR no book found"),
        "flood-stderr" => _ = thread::spawn(|| flood(io::stderr(), "noise\n")),
        "crash-at-start" => process::exit(3),
        "break" if Path::new(&argument).exists() => process::exit(3),
        "silent" => hang(),
        "hold-lock" => {
            let file = File::create(&argument)?;
            file.lock()?;
            hang();
        }
        _ => {}
    }
    let mut engine =
        Engine { fault, argument, size: (0, 0), stones: Vec::new(), requests: 0, is_in_swap2: false };
    for line in io::stdin().lines() {
        engine.obey(line?.trim())?;
    }
    Ok(())
}

impl Engine {
    fn obey(&mut self, line: &str) -> io::Result<()> {
        let (command, rest) = line.split_once(' ').unwrap_or((line, ""));
        match (command, self.fault.as_str()) {
            ("ABOUT", "no-about") | ("END", "no-end") | ("RESTART", "ignore-restart") => {}
            ("START", "refuse") => println!("ERROR unsupported size"),
            ("RESTART", "no-restart") | ("INFO", "complain") => println!("UNKNOWN {line}\nERROR {line}"),
            ("RESTART", "crash-once-at-restart") if self.is_first_time() => process::exit(3),
            ("INFO", "say") if rest.starts_with("rule") => println!("{}", self.argument),
            ("RESTART", "one-game") | ("END", _) => process::exit(0),
            ("ABOUT", fault) => {
                if fault == "slow-about" {
                    self.sleep();
                }
                println!("name=\"Faulty\", version=\"1\"");
            }
            ("START", _) => self.start(numbers(&format!("{rest},{rest}"))),
            ("RECTSTART", _) => self.start(numbers(rest)),
            ("RESTART", _) => self.start(Some(self.size)),
            ("BOARD" | "SWAP2BOARD", _) => (self.stones, self.is_in_swap2) = (Vec::new(), command != "BOARD"),
            ("TAKEBACK", _) => {
                self.stones.pop();
                println!("OK");
            }
            ("PLAY", _) => println!("{rest}"),
            ("BEGIN" | "TURN" | "DONE" | "YXSOOSORVSTEP1", _) => {
                self.stones.extend(numbers(rest));
                self.misbehave()?;
                self.answer();
            }
            ("INFO", _) => {}
            _ if numbers(line).is_some() => self.stones.extend(numbers(line)),
            _ => println!("UNKNOWN {line}"),
        }
        Ok(())
    }

    fn start(&mut self, size: Option<(usize, usize)>) {
        (self.size, self.stones, self.requests) = (size.unwrap_or_default(), Vec::new(), 0);
        println!("OK");
        // The first process is spared, so that a runner can learn its name.
        if self.fault == "deaf" && !self.is_first_time() {
            hang();
        }
    }

    fn misbehave(&self) -> io::Result<()> {
        match self.fault.as_str() {
            "crash" => {
                eprintln!("out of cheese");
                process::exit(3);
            }
            "crash-once" | "break" if self.is_first_time() => process::exit(3),
            "hang" => hang(),
            "hang-once" if self.is_first_time() => hang(),
            "slow" => self.sleep(),
            "error-then-slow" => {
                println!("ERROR nothing serious");
                self.sleep();
            }
            "say-when-asked" => println!("{}", self.argument),
            "say-later" if self.requests > 0 => println!("{}", self.argument),
            // The blank lines are more than a pipe holds, so the runner has read the text before the move comes.
            "say-on-stderr" => eprint!("{}{}", self.argument, "\n".repeat(1 << 18)),
            "flood" => flood(io::stdout(), "MESSAGE thinking\n"),
            "flood-replies" => flood(io::stdout(), "OK\n"),
            "endless-line" => flood(io::stdout(), "x"),
            "chatter" => print!("{}", "DEBUG 7,7\n".repeat(10_000)),
            "greedy" => _ = hint::black_box(vec![1_u8; 64 << 20].leak()),
            // It starts a child that never ends, and thinks until there is a file named `go`.
            "child" if self.requests == 0 => {
                Command::new(env::current_exe()?).args(["hold-lock", &self.argument]).spawn()?;
                while !Path::new("go").exists() {
                    thread::sleep(Duration::from_millis(5));
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// The argument names a file, by which the processes of one engine share this fact.
    fn is_first_time(&self) -> bool {
        File::create_new(&self.argument).is_ok()
    }

    fn sleep(&self) {
        thread::sleep(Duration::from_millis(self.argument.parse().unwrap_or_default()));
    }

    fn answer(&mut self) {
        let (width, height) = self.size;
        let mut points = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        let (x, y) = points.find(|point| !self.stones.contains(point)).unwrap_or_default();
        // A script lists the first answers of each game, like `7,7 8,8 9,9/SWAP/3,4`.
        let answer = match (self.fault.as_str(), self.argument.split('/').nth(self.requests)) {
            ("script", Some(answer)) => answer.to_owned(),
            _ if self.is_in_swap2 && self.stones.is_empty() => "0,0 1,0 2,0".to_owned(),
            ("foul", _) if !self.stones.contains(&(7, 7)) => "7,7".to_owned(),
            _ => format!("{x},{y}"),
        };
        self.requests += 1;
        self.stones.extend(answer.split(' ').filter_map(numbers));
        match self.fault.as_str() {
            "suggest" => println!("SUGGEST {answer}"),
            "untidy" => println!(" {x} , {y} \r"),
            _ => println!("{answer}"),
        }
    }
}

fn numbers(text: &str) -> Option<(usize, usize)> {
    let mut numbers = text.split(',').map(|number| number.parse().ok());
    numbers.next()?.zip(numbers.next()?)
}

fn flood(mut stream: impl Write, text: &str) {
    let block = text.repeat(1000);
    while stream.write_all(block.as_bytes()).is_ok() {}
}

fn hang() -> ! {
    loop {
        thread::park();
    }
}
