"""What every package needs: errors, background work, whole files, the home folder, resources and translation."""
