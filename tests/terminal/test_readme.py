import re

from docs.make_picture import README, replay_transcript

ROOT = README.parent


def test_the_transcript_is_what_the_program_says():
    readme = README.read_text("utf-8")
    assert "game> rumor hook" in readme
    assert readme == replay_transcript(readme), "run `make picture`"


def test_every_link_between_the_docs_leads_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        prose = re.sub(r"`[^`\n]*`", "", page.read_text("utf-8"))
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", prose):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
