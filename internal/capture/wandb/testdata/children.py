import multiprocessing

import wandb


def train(rank, barrier):
    with wandb.init(config={"rank": rank}) as run:
        barrier.wait()
        for step in range(3):
            run.log({"loss": rank + step / 8})
        barrier.wait()


if __name__ == "__main__":
    from expect import expect

    barrier = multiprocessing.Barrier(2)
    children = [multiprocessing.Process(target=train, args=(rank, barrier)) for rank in range(2)]
    for child in children:
        child.start()
    for child in children:
        child.join()
    for step in range(3):
        expect("loss", step, step / 8)
