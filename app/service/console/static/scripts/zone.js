// Offers the browser's time zone to a user who has chosen none, if its clock shows another time.

const offer = document.getElementById("zone-offer");
const { minutes } = offer?.dataset ?? {};

if (offer && Number(minutes) !== -new Date(document.getElementById("main").dataset.now).getTimezoneOffset()) {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  const use = offer.querySelector(".primary");
  use.textContent = `Use ${timeZone}`;
  use.dataset.body = JSON.stringify({ timezone: timeZone });
  offer.hidden = false;
}
