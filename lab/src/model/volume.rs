//! The repository's volume as a pod shows it: the files of the model's points, and solrctl's scripts on them.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Cursor;
use std::path::Path;

use futures::FutureExt;
use solrctl::repository::StoredBackup;
use solrctl::storage::volume::{ARCHIVE, LIST, SEARCH};
use solrctl::wire::{ByteStream, Ended, NoReply, Process};
use tokio::io::AsyncReadExt;

use super::Model;
use super::solr::{Point, Solr};
use crate::forge::{self, Forge};
use crate::site::LOCATION;

/// Far fewer than Solr lists, as the files are made anew for each read.
const STORED_BYTES_PER_DOCUMENT: usize = 16;

pub type Files = BTreeMap<String, Vec<u8>>;

#[derive(Default)]
pub struct Volume {
    pub(super) is_forbidden: bool,
    /// The collections and points whose data file has a changed bit.
    pub corrupt: BTreeSet<(String, usize)>,
    /// The files that solrctl has sent or copied, by their whole paths.
    pub received: Files,
}

impl Solr {
    /// Those of the collection's directory at this place, by their paths from there.
    pub fn stored_files(&self, place: &str, volume: &Volume) -> Files {
        let mut files = Files::new();
        for point in self.points.get(place).into_iter().flatten() {
            let is_corrupt = volume.corrupt.contains(&(point.collection.clone(), point.id));
            let mut write = |path: String, mut bytes: Vec<u8>| {
                if is_corrupt && path.ends_with(".d0") {
                    bytes[0] ^= 1;
                }
                if !(point.is_damaged && path.starts_with("index/")) {
                    files.insert(path, bytes);
                }
            };
            self.forge(point, &mut Forge { collection: &point.collection, write: &mut write });
        }
        files
    }

    fn forge(&self, point: &Point, forge: &mut Forge<'_>) {
        let mut segments: Vec<forge::Segment> = Vec::new();
        if point.documents > 0 {
            let size = point.documents * STORED_BYTES_PER_DOCUMENT;
            segments.push(forge.segment("_0", &format!("p{}", point.id), point.documents, &[size]));
        }
        forge.point(&forge::Point {
            id: point.id,
            start: point.start + self.skew,
            end: Some(point.end + self.skew),
            last_commit: point.original.last_commit.map(|time| time + self.skew),
            segments: &segments,
            replicas: self.describe_replicas(&point.original.replicas, None).into(),
        });
    }
}

impl Model {
    pub(super) async fn run_script(&self, command: &[&str], input: Option<ByteStream>) -> Result<Process, NoReply> {
        if self.volume.borrow().is_forbidden {
            return Err(NoReply::lasting("forbidden: you may not use pods/exec", "ask for the right"));
        }
        if let ["df", "-Pk", path] = command {
            let disk = self.solr.borrow().repository_disk.unwrap_or(super::node::ROOMY);
            let table = format!("Filesystem\nnfs:/ {} 0 {} 0% {path}\n", disk.size_bytes >> 10, disk.free_bytes >> 10);
            return Ok(succeeded(table.into_bytes(), String::new()));
        }
        let mut names = String::new();
        if let Some(mut input) = input {
            input.read_to_string(&mut names).await.expect("the names are text");
        }
        self.solr.borrow_mut().advance(solrctl::wire::Clock::now(self));
        let ["sh", "-c", _, script, top, args @ ..] = command else { panic!("the model cannot run {command:?}") };
        let (output, errors) = match *script {
            name if name == SEARCH.name => (self.search(top, args[0]), String::new()),
            name if name == LIST.name => (self.list(top, args), String::new()),
            name if name == ARCHIVE.name => self.archive(top, &names).await,
            other => {
                self.change(other, top, args, &names);
                (Vec::new(), String::new())
            }
        };
        Ok(succeeded(output, errors))
    }

    fn change(&self, script: &str, top: &str, args: &[&str], input: &str) {
        let whole = |path: &str| format!("{top}{}", &path[1..]);
        match script {
            "solrctl-mkdir" | "solrctl-rmdir" => {}
            "solrctl-receive" => _ = self.volume.borrow_mut().received.insert(whole(args[1]), input.into()),
            "solrctl-rename" => {
                let received = &mut self.volume.borrow_mut().received;
                let bytes = received.remove(&whole(args[0]));
                received.extend(bytes.map(|bytes| (whole(args[1]), bytes)));
            }
            "solrctl-copy" => {
                input.lines().collect::<Vec<&str>>().chunks(2).for_each(|pair| self.copy(top, pair[0], pair[1]))
            }
            "solrctl-remove" => self.remove(&whole(args[0])),
            other => panic!("the model cannot run {other}"),
        }
    }

    /// A point is copied whole when its properties are, and staged when its commit is.
    fn copy(&self, top: &str, from: &str, to: &str) {
        let (directory, path) = split(from);
        let Some(bytes) = self.files_in(top, directory).remove(path) else { return };
        let (from, to) = (format!("{top}{}", &from[1..]), format!("{top}{}", &to[1..]));
        let mut solr = self.solr.borrow_mut();
        let commit = path.strip_prefix("index/p").and_then(|it| it.strip_suffix("-segments_2"));
        let points = solr.points.get(place_of(&from)).into_iter().flatten();
        let point = points.into_iter().find(|it| commit.or(point_in(path)) == Some(&it.id.to_string())).cloned();
        match (point, to.rsplit_once('/')) {
            (Some(point), _) if commit.is_none() => {
                let copies = solr.points.entry(place_of(&to).to_owned()).or_default();
                copies.retain(|it| it.id != point.id);
                copies.push(point);
                return copies.sort_by_key(|it| it.id);
            }
            (Some(point), Some((staging, _))) if to.contains("/snapshot.") => {
                _ = solr.staged.insert(staging.to_owned(), point)
            }
            _ => {}
        }
        self.volume.borrow_mut().received.insert(to, bytes);
    }

    fn remove(&self, path: &str) {
        let is_gone = |other: &String| other == path || other.starts_with(&format!("{path}/"));
        self.volume.borrow_mut().received.retain(|file, _| !is_gone(file));
        let mut solr = self.solr.borrow_mut();
        solr.staged.retain(|directory, _| !is_gone(directory));
        for (place, points) in &mut solr.points {
            points.retain(|it| !is_gone(&format!("{place}/{}/backup_{}.properties", it.collection, it.id)));
        }
        solr.points.retain(|_, points| !points.is_empty());
    }

    /// All that is on the volume, by whole paths.
    pub fn all_files(&self) -> Files {
        let (solr, volume) = (self.solr.borrow(), self.volume.borrow());
        let mut files = volume.received.clone();
        for (place, points) in &solr.points {
            let stored = solr.stored_files(place, &volume).into_iter();
            files.extend(stored.map(|(path, bytes)| (format!("{place}/{}/{path}", points[0].collection), bytes)));
        }
        files
    }

    /// Writes the backups' location to a real directory, for `--storage`.
    pub fn copy_location_to(&self, directory: &Path) -> anyhow::Result<()> {
        let write = |(path, bytes): (String, Vec<u8>)| {
            Ok(forge::write_file(&directory.join(Path::new(&path).strip_prefix(LOCATION)?), &bytes)?)
        };
        self.all_files().into_iter().try_for_each(write)
    }

    fn search(&self, top: &str, start: &str) -> Vec<u8> {
        let solr = self.solr.borrow();
        let marker = |(place, points): (&String, &Vec<Point>)| {
            Some(format!(".{}/{}/{}\0", place.strip_prefix(top)?, points.first()?.collection, StoredBackup::MARKER))
        };
        let volume = self.volume.borrow();
        let begun = volume.received.keys().filter_map(|path| path.strip_prefix(top)?.strip_suffix("solrctl.json"));
        let begun = begun.map(|directory| format!(".{directory}{}\0", StoredBackup::MARKER));
        solr.points
            .iter()
            .filter_map(marker)
            .chain(begun)
            .filter(|path| path.starts_with(start))
            .collect::<String>()
            .into_bytes()
    }

    fn list(&self, top: &str, directories: &[&str]) -> Vec<u8> {
        let mut output = String::new();
        for directory in directories {
            for (path, bytes) in self.files_in(top, directory) {
                output += &format!("{} {directory}{path}\0", bytes.len());
            }
        }
        output.into_bytes()
    }

    /// `directory` is `./<location>/<name>/<collection>/`.
    fn files_in(&self, top: &str, directory: &str) -> Files {
        let solr = self.solr.borrow();
        let (place, collection) = directory[1..].trim_end_matches('/').rsplit_once('/').expect("a collection's");
        let place = format!("{top}{place}");
        let is_there = solr.points.get(&place).and_then(|it| it.first()).is_some_and(|it| it.collection == collection);
        let volume = self.volume.borrow();
        let mut files = if is_there { solr.stored_files(&place, &volume) } else { Files::new() };
        let prefix = format!("{place}/{collection}/");
        files.extend(
            volume.received.iter().filter_map(|(path, it)| Some((path.strip_prefix(&prefix)?.to_owned(), it.clone()))),
        );
        files
    }

    async fn archive(&self, top: &str, names: &str) -> (Vec<u8>, String) {
        let mut directories: BTreeMap<&str, Files> = BTreeMap::new();
        let mut archive = tokio_tar::Builder::new(Vec::new());
        let mut errors = String::new();
        for name in names.lines() {
            let (directory, path) = split(name);
            let Some(bytes) = directories.entry(directory).or_insert_with(|| self.files_in(top, directory)).get(path)
            else {
                errors += &format!("tar: {name}: Warning: Cannot stat: No such file or directory\n");
                continue;
            };
            let mut header = tokio_tar::Header::new_gnu();
            header.set_size(bytes.len() as u64);
            archive.append_data(&mut header, name, &bytes[..]).await.expect("it is in memory");
        }
        (archive.into_inner().await.expect("it is in memory"), errors)
    }
}

/// Into its collection's directory and the path from there. Any other file is split at its own directory.
fn split(path: &str) -> (&str, &str) {
    let inner =
        ["/index/", "/shard_backup_metadata/", "/zk_backup_", "/"].into_iter().find_map(|part| path.rfind(part));
    path.split_at(inner.expect("a path") + 1)
}

fn place_of(path: &str) -> &str {
    split(path).0.trim_end_matches('/').rsplit_once('/').expect("a collection's directory").0
}

/// The number of the point whose properties these are.
fn point_in(file: &str) -> Option<&str> {
    file.strip_prefix("backup_")?.strip_suffix(".properties")
}

fn succeeded(output: Vec<u8>, errors: String) -> Process {
    let ended = std::future::ready(Ok(Ended { is_success: true, errors })).boxed_local();
    Process { output: Box::new(Cursor::new(output)), ended }
}
