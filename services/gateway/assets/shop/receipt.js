import { byId } from "../common/dom.js";
import "./frame.js";

byId("print").onclick = () => print();
