use tictally::unstable::{Encoder, Run, Set, Target, all_games};
use tictally::{Error, Game, Result, Rules};

use crate::corpus::{Corpus, CorpusFlags};
use crate::flags::{EngineFlags, PlayFlags, one_of};
use crate::progress::{self, Work};
use crate::{numbers, summary};

/// Write a synthetic corpus
///
/// A game depends only on its number, the seed and the policies. Unless told otherwise, games are written as pairs and boards as lines.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tictally generate --games 1M --seed 7 --o-policy mixed:0.8 -o games.csv.zst")]
pub struct Generate {
    /// How many games to play, such as 5000, 10M or 1e9
    #[arg(long, value_name = "N", required_unless_present = "all", value_parser = numbers::count, allow_negative_numbers = true)]
    games: Option<u64>,
    /// Write a whole set instead, in dictionary order
    #[arg(long, value_name = "SET", conflicts_with_all = ["games", "PlayFlags"], value_parser = one_of(Set::ALL, Set::name))]
    all: Option<Set>,
    #[command(flatten)]
    corpus: CorpusFlags,
    #[command(flatten)]
    play: PlayFlags,
    #[command(flatten)]
    engine: EngineFlags,
}

impl Generate {
    pub fn run(self) -> Result<()> {
        let has_moves = matches!(self.all, None | Some(Set::Games));
        let encoder =
            Encoder::new(self.corpus.target(Some(if has_moves { Target::Pairs } else { Target::Line }))?, has_moves);
        let encode = |games: &[Game]| (encoder.encode_games(games), games.len() as u64);
        let engine = self.engine.engine();
        let output = self.corpus.open(encoder.target, &engine)?;
        let run = Run::new(&engine, Rules::Lines)?;
        if let Some(set) = self.all {
            let (bytes, records) = if has_moves { encode(&all_games()) } else { encode_boards(set, encoder)? };
            let mut corpus = Corpus::begin(output, encoder, Some(records))?;
            corpus.write(&bytes, records)?;
            return corpus.finish();
        }
        let games = self.games.unwrap_or(0);
        let play = self.play.play(games);
        play.check()?;
        let work = if output.is_terminal() { Work::Hidden } else { Work::Items(games) };
        let mut corpus = Corpus::begin(output, encoder, Some(games))?;
        progress::show(
            &engine,
            || work,
            || run.generate(&play, encode, |(bytes, records)| corpus.write(&bytes, records)),
        )?;
        summary::warn(&run.finish());
        corpus.finish()
    }
}

fn encode_boards(set: Set, encoder: Encoder) -> Result<(Vec<u8>, u64)> {
    let mut bytes = Vec::new();
    for board in set.boards() {
        encoder
            .encode(board, None, Some(board.outcome(Rules::Lines)), &mut bytes)
            .map_err(|why| Error::Options(why.to_string()))?;
    }
    Ok((bytes, set.boards().count() as u64))
}
