// Sets the theme before the first paint, which a module could not.
"use strict";

{
  const root = document.documentElement;
  root.dataset.theme = localStorage.getItem("theme") ?? "";

  document.addEventListener("click", (event) => {
    if (!(event.target instanceof Element) || event.target.id !== "theme") return;
    const prefersDark = matchMedia("(prefers-color-scheme: dark)").matches;
    const isDark = root.dataset.theme ? root.dataset.theme === "dark" : prefersDark;
    root.dataset.theme = isDark ? "light" : "dark";
    localStorage.setItem("theme", root.dataset.theme);
  });
}
