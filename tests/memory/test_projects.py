import subprocess

from conch_desktop.memory.projects import project_key


def git(folder, *arguments):
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
    subprocess.run(["git", *identity, "-C", folder, *arguments], check=True, capture_output=True)


def test_subfolders_links_and_worktrees_share_a_project_and_namesakes_do_not(tmp_path):
    one, other = tmp_path / "a" / "api", tmp_path / "b" / "api"
    for repository in (one, other):
        (repository / "src").mkdir(parents=True)
        git(repository, "init")
    git(one, "commit", "--allow-empty", "-m", "first")
    git(one, "worktree", "add", tmp_path / "tree")
    (tmp_path / "link").symlink_to(one)
    assert len({project_key(str(path)) for path in (one, one / "src", tmp_path / "tree", tmp_path / "link")}) == 1
    assert project_key(str(one)) != project_key(str(other))


def test_a_folder_outside_any_repository_is_its_own_project():
    assert project_key("/no/such/folder/") == "/no/such/folder"
