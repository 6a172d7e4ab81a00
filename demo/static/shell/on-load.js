// Gradio runs this in the header and in each tab, with `element` and `props` in scope.
import(new URL("page/static/shell/tabs.js", document.baseURI)).then(({ attach }) =>
  attach(props.value, element),
);
