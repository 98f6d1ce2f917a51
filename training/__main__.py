"""python -m training: rewrites the judge's weights from corpus/, and prints its figures on the sets put aside."""

from pathlib import Path

import click
import numpy as np

from conch_desktop.core.home import find_home
from conch_desktop.core.resources import resource_path
from conch_desktop.encoder import model
from conch_desktop.encoder.layers import GRAPH
from conch_desktop.guard.scorer import network, wording
from conch_desktop.guard.stakes import OUTPUTS
from conch_desktop.search.models import missing, usual_folder
from training.corpus import UNSEEN_BY_ENCODER, chats_to_learn_from, whole_chats
from training.figures import figures
from training.networks import fit_judge
from training.texts import labelled_texts
from training.weights import save_weights

_STAGES = ("encoder", "networks", "figures")


@click.command()
@click.option("--from", "first", type=click.Choice(_STAGES), default="encoder", help="Keep what comes before this.")
def main(first: str) -> None:
    home, stages = Path(find_home()), _STAGES[_STAGES.index(first) :]
    if missing(home):
        raise click.ClickException("The model isn't there. Run `conch-desktop model get` first.")
    if "encoder" in stages:
        _tune_the_encoder(usual_folder(home))
    encoder = model.load(usual_folder(home))
    if "networks" in stages:
        click.echo("Fitting the networks")
        weights, networks = fit_judge(chats_to_learn_from(), encoder)
        save_weights(
            wording.WEIGHTS, dict(zip(OUTPUTS, (np.rint(weights.T * 32) / 32).astype(np.float16), strict=True))
        )
        save_weights(network.WEIGHTS, {k: v for name, each in networks.items() for k, v in each.arrays(name).items()})
    with_model, by_words = (figures(whole_chats("aside"), each) for each in (encoder, None))
    click.echo(f"{'On corpus/aside':50}{'With the model':>22}{'Words only':>22}")
    for name in with_model:
        cells = (f"{count} of {total}, {count / total:.1%}" for count, total in (with_model[name], by_words[name]))
        click.echo(f"{name:50}" + "".join(cell.rjust(22) for cell in cells))


def _tune_the_encoder(folder: Path) -> None:
    from training.encoder import tune  # these two need the `train` extra
    from training.graph import encoder_graph

    Path(resource_path(GRAPH)).write_bytes(encoder_graph())
    texts = labelled_texts([chat for chat in chats_to_learn_from() if chat.set not in UNSEEN_BY_ENCODER])
    save_weights(model.TUNING, tune(folder, texts))


if __name__ == "__main__":
    main()
