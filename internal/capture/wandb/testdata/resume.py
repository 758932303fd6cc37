import wandb
from expect import expect

for part, mode in enumerate(["allow", "must"]):
    with wandb.init(id="same", resume=mode) as run:
        assert run.resumed == (part == 1)
        for step in [2 * part, 2 * part + 1]:
            assert run.step == step
            run.log({"loss": 1 / (step + 1)})
            expect("loss", step, 1 / (step + 1))
        if part == 0:
            run.summary["score"] = 0.5
            expect("score", 0, 0.5)

with wandb.init(id="same") as run:
    run.log({"loss": 0.125})
    expect("loss", 4, 0.125)
