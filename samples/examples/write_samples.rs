//! Writes every sample file into a folder.

use std::{env, error::Error, fs, path::PathBuf};

use throng_samples::{live2d, voice, vrm};

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(env::args_os().nth(1).ok_or("usage: write_samples FOLDER")?);
    let mut files = vec![
        ("avatar.vrm".to_owned(), vrm::avatar()),
        ("idle.vrma".into(), vrm::idle()),
        ("walk.vrma".into(), vrm::walk()),
        ("wave.vrma".into(), vrm::wave()),
        ("voice.wav".into(), voice()),
    ];
    for (name, model) in [("live2d", live2d::avatar()), ("cubism2", live2d::avatar_cubism2())] {
        files.extend(model.into_iter().map(|(path, bytes)| (format!("{name}/{path}"), bytes)));
    }
    for (path, bytes) in files {
        let path = folder.join(path);
        let written = fs::create_dir_all(path.parent().unwrap_or(&folder))
            .and_then(|()| fs::write(&path, bytes));
        written.map_err(|error| format!("{}: {error}", path.display()))?;
    }
    Ok(())
}
