"""Which models search and the check use, and fetching the usual ones when the person asks."""

import hashlib
import os
import shutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from conch_desktop.core.i18n import tr
from conch_desktop.encoder import TOKENIZER_FILE, VOCABULARY_FILE, WEIGHTS_FILE


@dataclass(frozen=True, slots=True)
class Download:
    """A published model, pinned."""

    repository: str
    revision: str
    files: Mapping[str, tuple[int, str]]  # size and SHA-256

    def folder(self, home: Path) -> Path:
        return home / "models" / self.repository.partition("/")[2]

    def is_in(self, folder: Path) -> bool:
        """By its files' sizes, which is quick. Their contents were verified when they were fetched."""
        try:
            return all((folder / name).stat().st_size == size for name, (size, _) in self.files.items())
        except OSError:
            return False

    def is_sound(self, folder: Path, name: str) -> bool:
        try:
            with (folder / name).open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest() == self.files[name][1]
        except OSError:
            return False

    @property
    def size(self) -> int:
        return sum(size for size, _ in self.files.values())


USUAL = Download(
    "ibm-granite/granite-embedding-107m-multilingual",
    "d6cffd338414d6a1c1f5decfad5fec62eebc90d5",
    {
        TOKENIZER_FILE: (5_069_051, "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865"),
        WEIGHTS_FILE: (214_000_232, "ae6f20cc5dc433041118c900b652d87532e1335dade78c37765f0b94d1161283"),
    },
)
RERANKER = Download(
    "cross-encoder/ms-marco-MiniLM-L6-v2",
    "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    {
        VOCABULARY_FILE: (231_508, "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3"),
        WEIGHTS_FILE: (90_870_598, "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae"),
    },
)
_ONNX_NAMES = ("model_quantized.onnx", "model_int8.onnx", "model.onnx", "*.onnx")


class ModelError(Exception):
    """One plain sentence."""


def usual_folder(home: Path) -> Path:
    return USUAL.folder(home)


def chosen_folder(home: Path) -> Path | None:
    """The person's own model, else the usual one if it was fetched, else None."""
    try:
        return Path(os.fsdecode(_choice_file(home).read_bytes()))
    except OSError:
        return usual_folder(home) if usual_folder(home).is_dir() else None


def judges_folder(home: Path) -> Path | None:
    """The check is tuned from the usual model, so it uses that one whichever search uses."""
    return next(filter(has_usual_model, filter(None, (usual_folder(home), chosen_folder(home)))), None)


def has_usual_model(folder: Path) -> bool:
    return USUAL.is_in(folder)


def rerankers_folder(model: Path) -> Path | None:
    """It lies beside the usual model, and is used only with that."""
    folder = model.with_name(RERANKER.folder(model).name)
    return folder if has_usual_model(model) and RERANKER.is_in(folder) else None


def choose(home: Path, folder: Path | None) -> None:
    """None goes back to the usual model. Raises OSError."""
    if folder is None:
        _choice_file(home).unlink(missing_ok=True)
    else:
        _make_models_folder(home)
        _choice_file(home).write_bytes(os.fsencode(folder.absolute()))


def model_files(folder: Path) -> tuple[Path, Path]:
    """The ONNX file and its tokenizer. Raises ModelError."""
    found = (path for name in _ONNX_NAMES for place in (folder / "onnx", folder) for path in sorted(place.glob(name)))
    if (model := next(found, None)) is None:
        if folder.name == usual_folder(folder).name:
            raise ModelError(tr("The model in {folder} is damaged. Get it again.", folder=folder))
        raise ModelError(tr("There is no .onnx file in {folder}, or in its onnx folder.", folder=folder))
    if not (folder / "tokenizer.json").is_file():
        raise ModelError(tr("There is no tokenizer.json in {folder}.", folder=folder))
    return model, folder / "tokenizer.json"


def missing(home: Path) -> list[Download]:
    """Those that aren't there, or are damaged."""
    return [each for each in (USUAL, RERANKER) if not all(each.is_sound(each.folder(home), n) for n in each.files)]


def fetch(model: Download, home: Path, advance: Callable[[int], None]) -> None:
    """`advance` is told of each run of bytes. The model appears only once it is verified."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, logging
    from huggingface_hub.utils import tqdm  # type: ignore[attr-defined]

    class Progress(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options | {"disable": True})  # type: ignore[no-untyped-call]

        def update(self, count: int = 1) -> None:
            advance(int(count))

    logging.set_verbosity(logging.CRITICAL)  # type: ignore[attr-defined]
    draft = home / "models" / "downloading"
    try:
        _make_models_folder(home)
        # Offline this fails at once, where a download would retry for half a minute.
        get_hf_file_metadata(hf_hub_url(model.repository, WEIGHTS_FILE, revision=model.revision), token=False)
        for name in model.files:
            hf_hub_download(
                model.repository, name, revision=model.revision, local_dir=draft, token=False, tqdm_class=Progress
            )
            if not model.is_sound(draft, name):
                shutil.rmtree(draft)
                raise ModelError(
                    tr("The downloaded {name} isn't the file that Conch expects, so it was discarded.", name=name)
                )
        shutil.rmtree(draft / ".cache", ignore_errors=True)
        shutil.rmtree(model.folder(home), ignore_errors=True)
        draft.rename(model.folder(home))
    except ModelError:
        raise
    except Exception as error:  # the hub lets its HTTP library's errors through
        if isinstance(error, OSError) and error.errno and error.filename:
            raise ModelError(
                tr("The model couldn't be saved in {parent}: {strerror}.", parent=draft.parent, strerror=error.strerror)
            ) from error
        works = tr("Conch works without it, by words alone.")
        raise ModelError(f"{_why_not_downloaded(error)} {works}") from error


def _why_not_downloaded(error: BaseException) -> str:
    causes = [error]
    while cause := causes[-1].__cause__ or causes[-1].__context__:
        causes.append(cause)
    said = " ".join(map(str, causes)).lower()
    if status := next(filter(None, (getattr(getattr(each, "response", None), "status_code", 0) for each in causes)), 0):
        return tr("huggingface.co answered with error {status}: try again later.", status=status)
    if "certificate" in said:
        return tr("The model couldn't be downloaded: this computer doesn't trust the certificate of huggingface.co.")
    if "proxy" in said:
        return tr("The model couldn't be downloaded through the proxy that your environment names.")
    return tr("The model couldn't be downloaded from huggingface.co: check that you are online.")


def _make_models_folder(home: Path) -> None:
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    (home / "models").mkdir(exist_ok=True)


def _choice_file(home: Path) -> Path:
    return home / "models" / "chosen"
