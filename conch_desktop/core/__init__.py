"""What every package needs: errors, background work, whole files, the home folder, resources and translation."""

PUBLIC_MODULES = (
    "background",
    "errors",
    "files",
    "home",
    "i18n",
    "identity",
    "listeners",
    "patterns",
    "progress",
    "resources",
    "strings",
    "untrusted",
)
