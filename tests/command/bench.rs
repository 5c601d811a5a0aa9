//! The options of `bench` that change its crowd. No test here depends on a time.

use serde_json::{Value, json};

use crate::support::{Desk, refusal};

const MODELS: [&str; 2] = ["sample:vrm", "sample:live2d"];

fn bench(model: &str, options: &str) -> Value {
    Desk::new().json(&format!("bench {model} --instances 400 --frames 8 --json {options}"))
}

#[test]
fn on_the_field_some_sleep_and_the_rest_have_several_rates_at_any_thread_count() {
    for model in MODELS {
        let figures = bench(model, "--lod --threads 1");
        let rates = figures["by_interval"].as_object().unwrap();
        let awake: u64 = rates.values().map(|count| count.as_u64().unwrap()).sum();
        assert!(rates.len() >= 3 && (200..400).contains(&awake), "{figures}");
        assert_eq!(figures["asleep"], 400 - awake);
        assert_eq!(bench(model, "--lod --threads 3")["checksum"], figures["checksum"]);
    }
}

#[test]
fn a_budget_takes_all_detail_or_none_at_its_extremes() {
    for model in MODELS {
        assert_eq!(bench(model, "--budget-ms 0.000001")["by_interval"], json!({"64": 400}));
    }
    let ample =
        Desk::new().json("bench sample:vrm --instances 4 --frames 1 --json --budget-ms 1e9");
    assert_eq!(ample["by_interval"], json!({"1": 4}));
}

#[test]
fn churn_replaces_avatars() {
    for model in MODELS {
        let [calm, churned] = ["--churn 0", "--churn 1"].map(|churn| bench(model, churn));
        assert!(calm["replace_us"].is_null() && churned["replace_us"].is_f64());
        assert_ne!(calm["checksum"], churned["checksum"]);
    }
}

#[test]
fn meaningless_options_are_refused() {
    for (options, cause) in [
        ("--budget-ms 0", "--budget-ms must be above 0"),
        ("--budget-ms nan", "--budget-ms must be above 0"),
        ("--churn 101", "--churn must be from 0 to 100"),
        ("sample:live2d --mode core --lod", "--mode core has no detail levels"),
    ] {
        assert!(refusal(&mut Desk::new().command(&format!("bench {options}"))).contains(cause));
    }
}
