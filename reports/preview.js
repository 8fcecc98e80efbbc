// For `hotdice serve --watch`: reloads the page after a build, or shows why the build failed.
function follow(address, site) {
  const notice = document.body.appendChild(document.createElement("pre"));
  notice.setAttribute("role", "alert");
  notice.hidden = true;
  notice.style.cssText = `position: fixed; inset: auto 0 0; z-index: 2000; max-height: 50vh; margin: 0;
    padding: 1rem; overflow: auto; background: #a3261b; color: #fff; white-space: pre-wrap`;
  const timer = setInterval(async () => {
    const status = await fetch(address).then((reply) => reply.json(), () => null);
    if (!status) return;
    if (notice.textContent !== status.error) notice.textContent = status.error;
    notice.hidden = !status.error;
    if (status.site !== site) {
      clearInterval(timer);
      location.reload();
    }
  }, 400);
}
