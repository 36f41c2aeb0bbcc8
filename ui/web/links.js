// Streamlit's links between pages have no query, so one opened in a new tab would make a new visitor.
if (!window.keepsTheSecret) {
  window.keepsTheSecret = true;
  const keep = () => {
    window.visitorsSecret = new URLSearchParams(location.search).get("v") ?? window.visitorsSecret;
    const pages = "a[data-testid=stTopNavLink], a[data-testid=stSidebarNavLink], a[data-testid=stPageLink-NavLink]";
    for (const link of document.querySelectorAll(pages)) {
      const address = new URL(link.href);
      if (window.visitorsSecret && address.origin === location.origin && !address.searchParams.has("v")) {
        address.searchParams.set("v", window.visitorsSecret);
        link.href = address;
      }
    }
  };
  new MutationObserver(keep).observe(document.body, {childList: true, subtree: true, attributeFilter: ["href"]});
  keep();
}
