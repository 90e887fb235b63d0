import Theme from "vitepress/theme-without-fonts";
import "katex/dist/katex.min.css";
import "./style.css";

export default Theme;
