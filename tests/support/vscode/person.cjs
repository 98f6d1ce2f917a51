// The person at the browser. Each line of input is [action, ...arguments], and is answered "done" or with the problem.
const readline = require("node:readline");

const [playwright, executablePath] = process.argv.slice(2);
// Only how long to wait before giving up on one action.
const PATIENCE = 120_000;
let page;

// Clicks, and says whether it could. The window is redrawn often, so what was there a moment ago may be gone.
const tryClick = (locator) => locator.click({ timeout: 2000 }).then(() => true, () => false);

async function until(what, attempt) {
  for (const deadline = Date.now() + PATIENCE; !(await attempt()); await page.waitForTimeout(300)) {
    if (Date.now() > deadline) throw new Error(`gave up waiting for ${what}`);
  }
}

// The palette lists only the commands that were there when it opened.
const runCommand = (title) =>
  until(title, async () => {
    await page.keyboard.press("Escape");
    await page.keyboard.press("F1");
    await page.locator(".quick-input-box input").fill(`>${title}`);
    return tryClick(page.locator(".quick-input-list .label-name", { hasText: new RegExp(`^${title}$`) }));
  });

const actions = {
  async open(address) {
    const browser = await require(playwright).chromium.launch({ executablePath });
    page = await browser.newPage({ viewport: { width: 1300, height: 1300 } });
    page.setDefaultTimeout(PATIENCE);
    await page.goto(address);
    await page.locator(".interactive-input-editor").waitFor();
    // Nothing else wakes the extension for someone who isn't signed in.
    await runCommand("Chat: Manage Language Models");
    await page.locator(".models-widget").getByText("Scripted").first().waitFor();
    await page.keyboard.press("Escape");
  },

  async startChat() {
    await runCommand("Chat: New Chat Editor");
    await page.locator(".part.editor .interactive-response").first().waitFor({ state: "hidden" });
  },

  async say(prompt) {
    await page.locator(".part.editor .interactive-input-editor").click();
    await page.keyboard.insertText(prompt);
    await page.keyboard.press("Enter");
  },

  async allowUntil(lastWords) {
    const answer = page.locator(".interactive-response:not(.chat-response-loading)", { hasText: lastWords });
    const allow = page.getByRole("button", { name: /^(Allow|Trust)/ }).first();
    await until(lastWords, async () => {
      if (await allow.isVisible()) await tryClick(allow);
      return answer.count();
    });
  },

  async photograph(path) {
    await page.screenshot({ path });
  },
};

(async () => {
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const [action, ...given] = JSON.parse(line);
    console.log(await actions[action](...given).then(() => "done", (error) => JSON.stringify(error.message)));
  }
})();
