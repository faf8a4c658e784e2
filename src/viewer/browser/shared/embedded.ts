/** Reads the blocks of data that page.ts put in the page. */

/** Calls `onBlock` with each block as soon as the browser has parsed it. Rejects if a block is truncated. */
export function readEmbedded<Block>(onBlock: (block: Block) => void): Promise<void> {
  return new Promise((resolve, reject) => {
    const take = () => {
      const isLoading = document.readyState === "loading";
      for (const script of document.querySelectorAll('body > script[type="application/json"]')) {
        // Until something follows a block, the parser may be in the middle of it.
        if (isLoading && !script.nextSibling) return;
        script.remove();
        try {
          onBlock(JSON.parse(script.textContent ?? ""));
        } catch (error) {
          reject(error);
        }
      }
      if (isLoading) return;
      observer.disconnect();
      resolve();
    };
    const observer = new MutationObserver(take);
    observer.observe(document.body, { childList: true });
    document.addEventListener("DOMContentLoaded", take);
    take();
  });
}
