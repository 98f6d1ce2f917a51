"""A project, and the folders that it has been seen in."""

import os

from msgspec import Struct


class Checkout(Struct, frozen=True, omit_defaults=True):
    """One folder of a project, as it was last seen."""

    folder: str
    birth: str = ""  # tells one `git init` or clone from another, and survives a move. Empty outside git
    origin: str = ""  # a digest of its main remote's address, since that may have a password in it
    origin_is_a_folder: bool = False
    commits: tuple[str, ...] = ()  # the latest, newest first
    joined_by: str = ""  # the origin that it had when Conch took it for a clone of the project


class Portrait(Struct, frozen=True):
    """A checkout as other computers know it. It is renewed only when its remote changes, or it gets a history."""

    checkout: Checkout
    version: int = 0


class Project(Struct, frozen=True, omit_defaults=True):
    """Its memories have its `key`, which is made from the folder that it was first seen in, and never changes."""

    key: str
    name: str = ""  # as the person renamed it
    is_off: bool = False
    checkouts: tuple[Checkout, ...] = ()  # the one seen last comes last. They stay on this computer
    portraits: tuple[Portrait, ...] = ()  # of its checkouts on every computer
    merged_into: str = ""
    version: int = 0  # goes up with each change to `name`, `is_off` or `merged_into`

    @property
    def title(self) -> str:
        return self.name or name_in(self.key)

    @property
    def folder(self) -> str:
        return self.checkouts[-1].folder if self.checkouts else self.key.partition("\t")[0]


def key_for(checkout: Checkout, *, is_the_first_there: bool) -> str:
    return checkout.folder if is_the_first_there else f"{checkout.folder}\t{checkout.birth}"


def name_in(key: str) -> str:
    folder = key.partition("\t")[0]
    return os.path.basename(folder) or folder
