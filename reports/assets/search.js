// Quarto fetches its search index, which a page on disk may not do. There it comes as a script.
if (location.protocol === "file:") {
  let index;
  window.readSearchData = () =>
    (index ??= new Promise((resolve, reject) => {
      const script = document.head.appendChild(document.createElement("script"));
      script.onload = () => resolve(new Fuse(searchSections, kFuseIndexOptions));
      script.onerror = () => reject(new Error("search.js is missing"));
      script.src = "search.js";
    }));
}
