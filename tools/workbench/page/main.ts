import { addFrame } from "./frame";
import { extendScenePage } from "./scene_page";
import { showScreens } from "./screens";
import { translateReportPage } from "./words";

const isScenePage = !document.body.classList.contains("workbench");
if (isScenePage) translateReportPage();
addFrame(isScenePage);
if (isScenePage) extendScenePage();
else showScreens();
