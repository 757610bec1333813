// Updating in place. Elements that stay are kept, and with them the focus, the scrolling, a click that has begun and
// what has been typed.

// update makes an element's content that of some HTML.
export function update(element, html) {
  const fresh = Object.assign(document.createElement("template"), { innerHTML: html }).content;
  const focused = document.activeElement;
  morphChildren(element, fresh);
  if (focused !== document.activeElement && focused.isConnected) focused.focus({ preventScroll: true }); // it was moved
}

// An element is only ever matched with one that means the same.
const keyOf = (element) => [element.nodeName, element.getAttribute("id") ?? element.getAttribute("href") ?? "", element.dataset.action].join();

function morphChildren(parent, fresh) {
  const spare = Map.groupBy(parent.children, keyOf);
  const wanted = [...fresh.childNodes].map((node) => {
    const kept = node instanceof Element && spare.get(keyOf(node))?.shift();
    if (kept) morph(kept, node);
    return kept || node;
  });
  const staying = new Set(wanted);
  for (const node of [...parent.childNodes]) {
    if (!staying.has(node)) node.remove();
  }
  let next = parent.firstChild;
  for (const node of wanted) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

function morph(element, fresh) {
  if (element.isEqualNode(fresh)) return;
  const names = new Set([...element.getAttributeNames(), ...fresh.getAttributeNames()]);
  names.delete("open"); // which is the reader's choice
  for (const name of names) {
    const value = fresh.getAttribute(name);
    if (value === null) element.removeAttribute(name);
    else if (value !== element.getAttribute(name)) element.setAttribute(name, value);
  }
  if (!customElements.get(element.localName)) morphChildren(element, fresh); // a custom element draws its own
}

// steadily makes a change to the page, and keeps the control under the pointer where it was. It scrolls by as much as
// the control has moved, and pads the container if there is nowhere to scroll to.
export function steadily(container, change) {
  const control = container.querySelector(":is(a, button, input, select, summary, canvas):hover");
  if (!control) container.style.paddingTop = "";
  const before = control?.getBoundingClientRect().top;
  change();
  if (!control?.isConnected) return;
  const moved = () => control.getBoundingClientRect().top - before;
  scrollBy(0, moved());
  if (Math.abs(moved()) < 1) return;
  const side = moved() > 0 ? "paddingBottom" : "paddingTop";
  const room = moved() > 0 ? moved() + innerHeight : -moved();
  container.style[side] = `${parseFloat(getComputedStyle(container)[side]) + room}px`;
  scrollBy(0, moved());
}
