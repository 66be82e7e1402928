"""Puts questions to a page as a reader would, and reads what it then shows."""

from canitorch.render.blocks import Code, Heading, Line, Prose

SCRIPT = """async questions => {
    const main = document.querySelector("main");
    const text = each => each.textContent.replace(/\\s+/g, " ").trim();
    const all = (selector, parent = main) => [...parent.querySelectorAll(selector)]
        .filter(each => !each.closest("[hidden]"));
    const texts = (...where) => all(...where).map(text);
    const codes = (selector = "") => all(`${selector} .code code`).map(each => each.textContent);
    const answers = [];
    for (const values of questions) {
        const isDone = new Promise(done => new MutationObserver((_, observer) => {
            if (main.ariaBusy === "false") done(observer.disconnect());
        }).observe(main, { attributes: true }));
        canitorch.set(values);
        await isDone;
        answers.push(READ);
    }
    return answers;
}"""


def settled(page):
    page.wait_for_selector("main[aria-busy=false]")
    return page


def ask(page, questions, read):
    """`read` is JavaScript, which may use all, text, texts and codes."""
    return settled(page).evaluate(SCRIPT.replace("READ", read), list(questions))


def spaced(text):
    return " ".join(text.split())


def lines_of(blocks):
    """The words of a command's answer, without its code."""
    for block in blocks:
        if isinstance(block, Line):
            yield spaced("".join(each.text for each in block.parts))
        elif isinstance(block, Prose | Heading):
            yield spaced(block.text)


def codes_of(blocks):
    return [each.text for each in blocks if isinstance(each, Code)]


def differences(questions, by_command, on_page):
    compared = zip(questions, by_command, on_page, strict=True)
    return [(str(each)[-300:], said, shown) for each, said, shown in compared if said != shown]
