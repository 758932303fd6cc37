import wandb
from expect import expect

for fold in range(3):
    with wandb.init(group="cv") as run:
        run.config.fold = fold
        for epoch in range(2):
            run.log({"val_loss": fold + epoch / 8})
            expect("val_loss", 2 * fold + epoch, fold + epoch / 8)
        run.summary["score"] = fold / 4
        expect("score", fold, fold / 4)
