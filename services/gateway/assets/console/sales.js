import { byId } from "../common/dom.js";
import { t } from "../common/language.js";
import { run } from "./frame.js";
import { filterOf, offerCampaigns, showList } from "./parts.js";
import { SALE_COLUMNS } from "./sale-columns.js";

run(async () => {
  await offerCampaigns(byId("filter").elements.campaign_id);
  const { q, state, campaign_id } = filterOf(byId("filter"));
  const ifEmpty = q || state || campaign_id ? t("admin-no-sale-matches") : t("admin-no-sales");
  await showList(byId("list"), "/sales", { q, state, campaign_id }, SALE_COLUMNS, ifEmpty);
});
